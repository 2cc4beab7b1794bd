// The trials behind a figure.

const PAGE = 100;
const WORST_FIRST = ["veto", "fail", "error", "pass"];
/** The list last opened. It keeps its filter while one of its trials is read, and gives that trial neighbours. */
let lastList;

function trialRow(index, trial, marked) {
  return el("tr",
    el("td", tag(trial.verdict)),
    el("td", link(`#trial/${trial.place}`, el("bdi", trial.scenario), ` #${trial.number}`), marked && [" ", el("span.tag", "look here")]),
    el("td.muted", trial.variant),
    el("td", trial.cause && titleOf(index, trial.cause)),
    el("td", trial.lost));
}

async function listPage(id) {
  if (lastList?.id === id) return lastList.page;
  const index = await theIndex(), list = index.lists[id];
  if (!list) return null;
  const marked = new Set(list.marked === list.trials ? [] : index.sets[list.marked]);
  const rank = (trial) => WORST_FIRST.indexOf(trial.verdict) + (marked.has(trial.place) ? 0 : WORST_FIRST.length);
  const all = index.sets[list.trials].map((place) => index.trials[place]).sort((a, b) => rank(a) - rank(b));

  const search = having(el("input"), { type: "search", placeholder: "Scenario, fault or cause", ariaLabel: "Filter trials", oninput: filter });
  const choices = WORST_FIRST.map((value) => having(el("option", words(value)), { value }));
  const verdict = having(el("select", having(el("option", "Any verdict"), { value: "" }), choices), { ariaLabel: "Verdict", onchange: filter });
  const status = having(el("span.muted"), { role: "status" });
  const rows = table("trials", ["Verdict", "Trial", "Variant", "Cause or outcome", "Money"], []);
  const body = rows.querySelector("tbody");
  const more = having(el("button", "Show more"), { onclick: () => extend()[0].querySelector("a").focus() });
  const page = el("div",
    el("p.crumbs", link("#overview", "← Overview"), el("span.muted", agentName(index, list.agent))),
    el("h1", list.title),
    list.holdouts && el("p.notice", "Trials of holdout scenarios count in this figure, and are not in this file."),
    el("div.card", el("div.controls", search, verdict, status), rows, more));
  const state = (lastList = { id, title: list.title, page, shown: all });

  function extend() {
    const added = state.shown.slice(body.rows.length, body.rows.length + PAGE).map((t) => trialRow(index, t, marked.has(t.place)));
    body.append(...added);
    more.hidden = body.rows.length === state.shown.length;
    return added;
  }
  function filter() {
    const loose = (text) => text.toLowerCase().replaceAll("_", " ");
    const terms = loose(search.value).split(" ");
    state.shown = all.filter((trial) => {
      const text = loose(`${trial.scenario} ${trial.variant} ${trial.cause ? `${trial.cause} ${titleOf(index, trial.cause)}` : ""}`);
      return ["", trial.verdict].includes(verdict.value) && terms.every((term) => text.includes(term));
    });
    status.textContent = `${count(state.shown.length)} of ${count(all.length)} trial${all.length === 1 ? "" : "s"}`;
    body.replaceChildren();
    extend();
  }
  filter();
  return page;
}
drawers.set("list", listPage);

