// Two agents' trials of the same case, side by side.

const RESULTS = { veto: "veto", fail: "failed", error: "errored", pass: "passed" };

function chooser(label, choices) {
  const options = choices.map(({ text, address, selected }) => having(el("option", text), { value: address ?? "", disabled: !address, selected }));
  return having(el("select", options), { ariaLabel: label, onchange: ({ target }) => (location.hash = target.value) });
}

/** The selects that choose each agent and the trial. A choice is offered only if both sides played that case. */
function choosers(index, places) {
  const [sides, caseId] = [places.map((place) => index.sideAndCase[place][0]), index.sideAndCase[places[0]][1]];
  const played = index.trials.filter((each) => each.scenario === index.trials[places[0]].scenario);
  const byCase = new Map(played.map((each) => [index.sideAndCase[each.place].join(), each]));
  const find = (side, wanted) => byCase.get([side, wanted].join());
  const address = (trials) => trials.every(Boolean) && trials[0] !== trials[1] ? `#pair/${trials[0].place}/${trials[1].place}` : null;

  const agents = places.map((_, column) => chooser(column ? "Other agent" : "Agent", index.sides.map((name, side) => {
    const chosen = find(side, caseId), both = side === sides[1 - column] ? sides.toReversed() : sides.with(column, side);
    const text = side === sides[column] ? name : `${name}: ${chosen ? RESULTS[chosen.verdict] : "did not play this trial"}`;
    return { text, address: address(both.map((each) => find(each, caseId))), selected: side === sides[column] };
  })));
  const own = played.filter((each) => index.sideAndCase[each.place][0] === sides[0]);
  const hasVariants = new Set(own.map((each) => each.variant)).size > 1;
  const trial = chooser("Trial", own.map((each) => {
    const other = find(sides[1], index.sideAndCase[each.place][1]);
    const text = `Trial ${each.number}${hasVariants ? ` (${each.variant})` : ""}: ${RESULTS[each.verdict]}, ${other ? RESULTS[other.verdict] : "no counterpart"}`;
    return { text, address: address([each, other]), selected: each.place === places[0] };
  }));
  return { agents, trial };
}

/** The row at which they part, and why. If the calls are alike, it is where one was first found wrong. */
function parting(rows, trials) {
  const at = rows.findIndex((row) => row.differs);
  if (at >= 0) return { at, why: `They part here: ${rows[at].differs}.` };
  const wrongs = trials.map((trial) => trial.findings.filter((f) => f.severity !== "note"));
  const [left, right] = wrongs.map((found) => [...new Set(found.map((f) => f.code))].sort().join());
  if (left === right) return null;
  const first = rows.findIndex(({ steps }) => steps.some((number, side) => number !== null && wrongs[side].some((f) => f.step === number)));
  return { at: first < 0 ? rows.length : first, why: "They make the same calls, and are judged differently here." };
}

function pairedRow(names, items, isAlike) {
  const cells = items.map((item, side) => {
    item?.removeAttribute("id");
    return el(`div.half${item ? "" : ".vacant"}`, item && [el("p.whose", isAlike ? "Both" : el("bdi", names[side])), el("ol.steps", item)]);
  });
  return el(`div.paired${isAlike ? ".alike" : ""}`, cells);
}

async function pairPage(...places) {
  const index = await theIndex(), known = places.map((place) => index.trials[place]);
  if (places.length !== 2 || !known.every(Boolean) || index.sideAndCase[places[0]][1] !== index.sideAndCase[places[1]][1]) return null;
  const trials = await Promise.all(places.map((place) => readTrial(index, place)));
  const names = places.map((place) => index.sides[index.sideAndCase[place][0]]);
  const rows = align(trials, names), part = parting(rows, trials), { agents, trial } = choosers(index, places);

  const drawnRows = rows.map(({ steps, differs }) => {
    const items = steps.map((number, side) => (number === null ? null : step(index, trials[side], trials[side].history[number], number)));
    const row = pairedRow(names, items, items.every(Boolean) && items[0].textContent === items[1].textContent);
    row.classList.toggle("differs", Boolean(differs));
    return row;
  });
  const endings = trials.map((each) => ending(each) || el("li.step", el("div.who", "The end"), el("div.what.muted", words(each.ending), each.detail && el("pre", each.detail))));
  drawnRows.push(pairedRow(names, endings, false));
  const marker = part && having(el("p.parting", part.why), { tabIndex: -1 });
  if (marker) drawnRows[part.at].prepend(marker);

  const jump = (text, target) => target && having(el("button.link", text), { onclick: () => target.focus() });
  const head = (side) => el("div.half",
    el("div.chosen", agents[side], tag(known[side].verdict)),
    el("p.small",
      known[side].verdict !== "pass" && el("span", titleOf(index, known[side].cause)),
      known[side].lost && el("span.harm", known[side].lost),
      jump("First wrong step", drawnRows.map((row) => row.querySelectorAll(":scope > .half")[side].querySelector(".wrong")).find(Boolean)),
      link(`#trial/${places[side]}`, "In full")));
  return el("div",
    el("p.crumbs", link("#overview", "← Ranking")),
    el("h1", el("bdi", index.titles.get(trials[0].scenario))),
    el("p.muted.lede", "Both met the same starting rows and the same request. ",
      part ? jump("Go to where they part", marker) : "They made the same calls."),
    el("article.card.pair", el("div.pair-head", el("div.which", el("bdi.muted", trials[0].scenario), trial), head(0), head(1)), drawnRows));
}
drawers.set("pair", pairPage);

