// Which page the address shows, and in which colours.

const root = document.documentElement, drawn = document.getElementById("drawn"), theme = document.getElementById("theme");

async function draw(kind, ids) {
  try {
    return (await drawers.get(kind)(...ids.map(Number))) ?? el("h1", `This report has no such ${kind}`);
  } catch (error) {
    return el("div", el("h1", `This ${kind} could not be read`), el("pre", error));
  }
}

/** For each address, the link by which it was left. Coming back goes on from there. */
const exits = new Map();

async function route(event) {
  if (!document.activeElement.closest("nav, .crumbs")) exits.set(root.dataset.showing, document.activeElement);
  const address = location.hash, [kind, ...ids] = address.slice(1).split("/");
  let page = document.getElementById(address.slice(1));
  if (drawers.has(kind)) {
    const content = await draw(kind, ids);
    if (address !== location.hash) return;
    (page = drawn).replaceChildren(content);
  }
  if (!page?.matches(".page")) page = document.getElementById("overview");
  for (const each of document.querySelectorAll(".page")) each.hidden = each !== page;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash.slice(1).split("/")[0] === page.id.split("/")[0] ? "page" : null;
  }
  // The link that was followed is now hidden, so the keyboard needs a new place to go on from.
  if (event) (page.querySelector("[aria-current]") ?? having(page.querySelector("h1"), { tabIndex: -1 })).focus();
  scrollTo(0, 0);
  const wrong = page.querySelector(".trial .wrong");
  if (wrong?.getBoundingClientRect().top > innerHeight - 200) wrong.scrollIntoView();
  page.querySelector(".parting")?.scrollIntoView();
  if (page.contains(exits.get(address) ?? null)) exits.get(address).focus();
  exits.delete(address);
  root.dataset.showing = address;
}

const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
theme.ariaPressed = isDark();
theme.onclick = () => {
  root.dataset.theme = isDark() ? "light" : "dark";
  theme.ariaPressed = isDark();
};
addEventListener("hashchange", route);
route();
