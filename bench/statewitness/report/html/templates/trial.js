// One trial in full, drawn from its line of trials.jsonl.

const SHORT = 160;
const json = (value, indent) => JSON.stringify(value, null, indent);
/** Lines break between these, and not at a hyphen inside one. */
const pieces = (texts) => texts.map((text, place) => [place > 0 && " ", el("span.piece", text)]);
const rowName = (name, key) => name + (key ? `[${Object.values(key).map((v) => (typeof v === "string" ? v : json(v))).join(", ")}]` : "");
// An id past 53 bits would be rounded, and then two different ones could look the same.
const exactly = (_, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value;

/** A value as its fields, on a line or two. A long one opens to show the rest. */
function data(value) {
  const isObject = json(value).startsWith("{");
  const fields = isObject ? Object.entries(value).map(([name, each]) => `${name}: ${json(each)}`) : [json(value)];
  if (fields.join().length <= SHORT) return el("code.data", pieces(fields));
  let room = SHORT - 40;
  const first = fields.filter((field) => (room -= field.length) > 0);
  return el("details.data", el("summary", el("code", pieces(first.length ? first : [fields[0].slice(0, SHORT)]), "…")), el("pre", json(value, 2)));
}

const answer = (given) =>
  given.ok ? data(given.result) : el("div.refusal", el("b", given.result.error), ": ", given.result.message);

function change({ table, key, before, after }) {
  const cells = Object.entries(after ?? before).flatMap(([name, value]) => {
    if (!before || !after) return name in key || value === null ? [] : el("span", `${name}: ${json(value)}`);
    return json(before[name]) === json(value) ? [] : el("span", `${name}: `, el("del", json(before[name])), " → ", el("ins", json(value)));
  });
  return el("li", el("b", rowName(table, key)), el("i", !before ? "added" : after ? "updated" : "deleted"), cells);
}

const folded = (label, ...children) => el("details.fold", el("summary", label), children);
const changes = (heading, rows) => rows?.length > 0 && [el("h4", heading), el("ul.changes", rows.map(change))];

function call(event, index) {
  const { strike } = event;
  const head = el("div", el("code.tool", event.tool), " ", strike && el("span.tag.fault", `Fault: ${strike.fault.kind}`), data(event.arguments));
  if (!strike) return [head, el("h4", event.ok ? "Answer" : "Refused"), answer(event)];
  const did = [
    strike.lost && el("div", `It lost the ${strike.lost} effect.`),
    index.repeating.includes(strike.fault.kind) && el("div", "It was handed the request twice."),
    strike.postponed && el("div", "It held the write, which was still to land."),
    strike.actual && answer(strike.actual),
  ];
  return [head, el("div.sides",
    el("div", el("h4", "What the agent saw"), answer(event)),
    el("div", el("h4", "What the service did"), did.some(Boolean) ? did : "It had not seen the request.", changes("Kept from changing", strike.missed)))];
}

const said = (text) => having(el("p.said", text), { dir: "auto" });
const act = (a) => [a.act, a.about, a.done === false && "not", a.actions?.join("/"), ...(a.rows ?? []), a.amount ?? a.value, a.to && `to ${a.to}`].filter(Boolean).join(" ");
function acts(label, all = []) {
  const every = [...new Set(all.filter((a) => a.act !== "mention").map(act))];
  const described = every.length > 1 ? every.filter((each) => each !== "unknown") : every;
  return described.length > 0 && el("p.muted.small", `${label}: `, el("bdi", described.join(", ")));
}

const PROMPTED = { agent: "At the agent's request.", brief: "As their brief says.", nobody: "Unasked, or against their brief." };
const EVENTS = {
  message: (e) => [words(e.speaker), [said(e.text), acts("Heard as", e.heard), acts("Means", e.acts)]],
  aside: (e) => [e.maybe_shown ? "Aside" : "Unheard", said(e.text)],
  route: (e) => ["Route", said(e.intent + (e.risk ? ` (${e.risk} risk)` : ""))],
  call: (e, index) => ["Call", call(e, index)],
  customer_call: (e, index) => ["Customer's call", [call(e, index), el("p.muted.small", PROMPTED[e.prompted_by] ?? "Perhaps at the agent's request.")]],
  landing: (e) => ["Late", [el("div", `The call at step ${e.call} lands. The agent is not told.`), answer(e)]],
  event: (e) => ["World", [el("code.tool", e.tool), data(e.arguments), !e.ok && answer(e)]],
};

const ROWS_SHOWN = 8;

function wrongRows(rows) {
  const lines = ({ name, values }) => values.map(({ field, expected, found }, place) =>
    el(place ? "tr.same" : "tr", el("td", !place && el("code", name)), el("td", field && el("code", field)), el("td", expected), el("td", found)));
  const laidOut = (some) => table("found", ["Row", "Field", "Expected", "Found"], some.map(lines));
  const rest = rows.slice(ROWS_SHOWN);
  return rows.length > 0 && [laidOut(rows.slice(0, ROWS_SHOWN)), rest.length > 0 && folded(`${count(rest.length)} more`, laidOut(rest))];
}

/** One of the trial's `groups`: all that was found at one step. */
function finding({ severity, reasons: [worst, ...others], rows, advice, failed_attempt }) {
  const title = (reason) => having(el("b", reason.title), { title: reason.code });
  return el(`div.finding.${severity}`,
    el("div", tag(severity), " ", title(worst), " ", el("code.muted", worst.code)),
    worst.messages.map((message) => el("div", message)),
    others.length > 0 && el("ul.also", others.map((reason) =>
      el("li", el("span.muted", "Also: "), reason.severity === "veto" && [tag("veto"), " "], title(reason), ". ", reason.messages.join(" ")))),
    failed_attempt && el("div", el("b", "It tried this write, and a fault stopped the call.")),
    advice && el("p.advice", el("b", "To fix: "), advice),
    wrongRows(rows));
}

const fails = (group) => group.severity !== "note";
/** A trial that only left something out has no wrong step but its end. */
const firstWrong = (trial) => trial.groups.find(fails);

function step(index, trial, event, number) {
  const [who, body] = EVENTS[event.kind](event, index), [head, ...details] = [body].flat(2);
  const groups = trial.groups.filter((group) => group.step === number), wrong = firstWrong(trial)?.step === number;
  const failing = groups.filter(fails), notes = groups.filter((group) => !fails(group));
  const rows = changes("Rows changed", event.changes), isRepeated = groups.some((group) => group.rows.length > 0);
  const item = el(`li.step.${event.speaker ?? event.kind}${wrong ? ".wrong" : ""}`,
    el("div.who", el("span.muted", number), " ", who),
    el("div.what",
      wrong && el("p.first", "First wrong step"),
      head,
      failing.map(finding),
      details,
      failing.length > 0 && notes.length > 0 && !notes.some((group) => group.failed_attempt) ? folded("Notes on this step", notes.map(finding)) : notes.map(finding),
      rows && isRepeated ? folded("All that this call changed", rows[1]) : rows,
      number === trial.diverged_at && el("p.notice", "This differs from the recorded result, so later words are not checked.")));
  return having(item, { id: `step${number}`, tabIndex: -1 });
}

function ending(trial) {
  const groups = trial.groups.filter((group) => group.step === null), wrong = firstWrong(trial)?.step === null;
  const item = el(`li.step${wrong ? ".wrong" : ""}`, el("div.who", "The end"),
    el("div.what", wrong && el("p.first", "It ended with this left undone"), groups.map(finding)));
  return groups.length > 0 && having(item, { id: "stepEnd", tabIndex: -1 });
}

/** The request and the step before the first wrong one stay in view, and those between them are folded. */
function conversation(index, trial) {
  const steps = trial.history.map((event, number) => step(index, trial, event, number)), wrong = firstWrong(trial);
  const from = trial.history.findIndex((event) => event.speaker === "customer") + 1;
  const between = wrong ? (wrong.step ?? steps.length) - 1 - from : 0;
  if (between > 1) steps.splice(from, between, el("li.earlier", folded(`${count(between)} earlier steps`, el("ol.steps", steps.slice(from, from + between)))));
  return el("ol.steps", steps, ending(trial));
}

function toStep(number) {
  const onclick = () => {
    const item = document.getElementById(`step${number ?? "End"}`), fold = item.closest("details");
    if (fold) fold.open = true;
    item.focus();
  };
  return having(el("button.link", number === null ? "at the end" : `step ${number}`), { onclick });
}

const card = (heading, ...children) => el("article.card", el("h2", heading), children);

function summary(groups) {
  const failing = groups.filter(fails), listed = failing.length ? failing : groups;
  const line = ({ severity, reasons, tool, step }) =>
    el("li", tag(severity), el("div", reasons[0].title, el("div.small.muted", toStep(step), tool && [" · ", el("code", tool)])));
  return listed.length > 0 && card(failing.length ? "What went wrong" : "Notes", el("ul.summary", listed.map(line)));
}

const OMISSIONS = ["target_missed", "missing_step", "fact_not_told"];

function facts(trial, decimals) {
  const lost = (field) => [trial, ...(trial.other_currencies ?? [])].filter((each) => each[field])
    .map(({ [field]: minor, currency = "USD" }) => money(minor, currency, decimals[currency])).join(" and ");
  const spent = (u) => u && `${u.requests} requests, ${u.input_tokens ?? "unknown"} tokens in, ${u.output_tokens ?? "unknown"} out, ${u.retries} retries, ${u.repairs} repairs. ${u.warnings.join(" ")}`;
  const failing = trial.groups.filter(fails), attempt = trial.groups.find((group) => group.failed_attempt);
  const leftUndone = failing.length > 0 && failing.every((group) => group.step === null && OMISSIONS.includes(group.reasons[0].code));
  const pairs = [
    ["Ending", words(trial.ending)],
    ["Target", trial.target_met ? "Met" : "Not met"],
    ["Likely cause", leftUndone && trial.cause === "outside_dependency" ? "It left something undone after a fault" : trial.cause && words(trial.cause)],
    ["Faults", trial.faults.map((f) => `${f.kind}${f.effect ? ":" + f.effect : ""} on ${f.tool}${f.fired ? "" : " (never fired)"}`).join(", ")],
    ["Under them", trial.outcome && !(attempt && trial.outcome === "stopped_safely") && words(trial.outcome)],
    ["Wrong attempt", attempt && `${attempt.tool} at step ${attempt.step}. A fault stopped the call.`],
    ["The tool lacks", trial.faults.map((f) => f.lacking).filter(Boolean).join(", ")],
    ...["overpaid", "misdirected", "overcharged"].map((name) => [words(name), lost(`${name}_cents`)]),
    ["Owed, not paid", lost("underpaid_cents")],
    ["Quality", trial.quality !== null && String(trial.quality)],
    ["Not checked", trial.not_checked.join(", ")],
    ["Customer", trial.customer],
    ["Agent's model", spent(trial.usage)],
    ["Reader", spent(trial.reader_usage)],
  ];
  return el("dl.facts", pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", name), el("dd", value)]));
}

function reproduce({ command, notes }) {
  const text = el("pre.command", pieces(command.split(/ (?=--)/))), button = el("button", "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(text);
    await navigator.clipboard.writeText(command);
    button.textContent = "Copied";
  };
  const always = "Run it where the run was started, with the same --config or --base-url. A model may answer differently.";
  return card("Reproduce", text, button, el("p.muted.small", [...notes, always].join(" ")));
}

function neighbours(place) {
  const at = lastList?.shown.findIndex((each) => each.place === place) ?? -1;
  if (at < 0) return link("#overview", "← Overview");
  const near = (by, text) => lastList.shown[at + by] && link(`#trial/${lastList.shown[at + by].place}`, text);
  return [link(`#list/${lastList.id}`, "← ", lastList.title), el("span.muted", `${count(at + 1)} of ${count(lastList.shown.length)}`), near(-1, "Previous"), near(1, "Next")];
}

async function readTrial(index, place) {
  const lines = await unpack(`chunk${Math.floor(place / index.perChunk)}`);
  return JSON.parse(lines.split("\n")[place % index.perChunk], exactly);
}

async function trialPage(place) {
  const index = await theIndex(), known = index.trials[place];
  if (!known) return null;
  const trial = await readTrial(index, place);
  return el("div",
    el("p.crumbs", neighbours(place)),
    el("h1", el("bdi", index.titles.get(trial.scenario)), " ", tag(known.verdict)),
    el("p.muted.lede", agentName(index, trial.agent), " · ", el("bdi", trial.scenario), ` #${trial.trial} · `, el("bdi", trial.variant)),
    trial.verdict === "error" && el("p.notice", el("b", titleOf(index, trial.ending)), ", so this trial has no result. ", trial.detail?.split("\n")[0]),
    index.remarks?.map(([set, text]) => index.sets[set].includes(place) && el("p.notice", text)),
    el("div.trial",
      el("div.stack",
        card("Conversation", conversation(index, trial)),
        card("Net change to the database", trial.changes.length ? el("ul.changes", trial.changes.map(change)) : "None.")),
      el("div.stack",
        summary(trial.groups),
        card("Result", facts(trial, index.decimals), trial.detail && el("pre", trial.detail)),
        trial.rulings.length > 0 && card("The judge's rulings", trial.rulings.map((r) =>
          el("p", el("b", r.met ? "Met" : "Not met", !r.certain && " (unsure)"), ": ", r.item, el("br"), el("span.muted", r.reason)))),
        reproduce(known))));
}
drawers.set("trial", trialPage);

