// Filtering the matrix by scenario, and the differences by agent.

function filterMatrix(card) {
  const [search, hideClear] = card.querySelectorAll("input"), status = card.querySelector("[role=status]");
  if (!search) return;
  const rows = [...card.querySelectorAll("tbody tr")].map((row) => ({ row, text: row.cells[0].textContent.toLowerCase() }));
  function filter() {
    const terms = search.value.toLowerCase().split(" ");
    for (const { row, text } of rows) row.hidden = (hideClear.checked && row.matches(".clear")) || !terms.every((term) => text.includes(term));
    status.textContent = `${count(rows.filter(({ row }) => !row.hidden).length)} of ${count(rows.length)}`;
  }
  search.oninput = hideClear.onchange = filter;
  filter();
}
filterMatrix(document.getElementById("matrix"));

document.querySelector("#differences select")?.addEventListener("change", ({ target: { value } }) => {
  for (const pair of document.querySelectorAll(".contrast")) pair.hidden = value !== "" && !pair.dataset.agents.split(" ").includes(value);
});

