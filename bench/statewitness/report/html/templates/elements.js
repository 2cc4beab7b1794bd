"use strict";
// Building elements and unpacking data. Text only ever becomes a text node, so it cannot become markup.

const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]/gu;
const escaped = (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0");
const visible = (text) => String(text).replaceAll("\r\n", "\n").replace(UNSEEN, escaped);

/** `el("p.muted", ...children)`. Children that are null, false or "" are left out. */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) made.append(child instanceof Node ? child : visible(child));
  }
  return made;
}

const having = Object.assign;
const link = (href, ...children) => having(el("a", children), { href });
const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
const tag = (kind) => el(`span.tag.${kind}`, words(kind));
const count = (n) => n.toLocaleString("en-US");
const money = (minor, currency, decimals = 2) =>
  /^[A-Z]{3}$/.test(currency)
    ? (minor / 10 ** decimals).toLocaleString("en-US", { style: "currency", currency, minimumFractionDigits: decimals })
    : `${currency} ${minor / 10 ** decimals}`;
const table = (name, headings, rows) =>
  el("div.scroll", el(`table.${name}`, el("thead", el("tr", headings.map((each) => el("th", each)))), el("tbody", rows)));

function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

/** The pages that are drawn on demand. `#trial/7` shows what `drawers.get("trial")(7)` gives. */
const drawers = new Map();

let unpacked;
function theIndex() {
  unpacked ??= unpack("index").then(JSON.parse).then((index) => ({
    ...index,
    titles: new Map(index.titles),
    labels: new Map(index.labels),
    codeTitles: new Map(index.codeTitles),
    trials: index.trials.map(([agent, scenario, variant, number, verdict, cause, lost, command, notes], place) => (
      { agent, scenario, variant, number, verdict, cause, lost, command, notes, place }
    )),
  }));
  return unpacked;
}

const titleOf = (index, code) => index.codeTitles.get(code) ?? words(code);
const agentName = (index, agent) => [el("bdi", agent), index.labels.has(agent) && [" ", el("span.tag", index.labels.get(agent))]];

