"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const items = all("[data-tags]");
const groups = all("main > section, main > details, .quiet");
const folds = all("details");
let texts;
let openBeforeFiltering;

function filter() {
  const words = [...byId("search").value.toLowerCase().matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)].map((m) => m[1] ?? m[0]);
  const tags = all("#filters :checked").map((chosen) => chosen.value).filter(Boolean);
  const filtering = Boolean(words.length || tags.length);
  if (!filtering && !openBeforeFiltering) return;
  openBeforeFiltering ??= new Set(groups.filter((group) => group.open));
  texts ??= items.map((item) => `${item.textContent} ${item.dataset.words ?? ""}`.replace(/\s+/g, " ").toLowerCase());
  let shown = 0;
  items.forEach((item, place) => {
    const own = item.dataset.tags.split(" ");
    const wanted = tags.every((tag) => own.includes(tag)) && words.every((word) => texts[place].includes(word));
    if (item.hidden === wanted) item.hidden = !wanted;
    shown += wanted;
  });
  for (const group of groups) {
    const count = group.querySelectorAll("[data-tags]:not([hidden])").length;
    const badge = group.querySelector(".count");
    group.hidden = filtering && !count;
    if (badge) badge.dataset.all ??= badge.textContent;
    badge?.replaceChildren(filtering ? count : badge.dataset.all);
    // Opening thousands of rows at each keystroke would make typing stutter.
    if (group.tagName === "DETAILS") group.open = filtering ? count <= 300 : openBeforeFiltering.has(group);
  }
  for (const routine of all(".routine")) routine.hidden = filtering;
  if (!filtering) openBeforeFiltering = undefined;
  byId("shown").textContent = filtering ? `${shown} shown` : "";
}

// A number in the headline links to a filter, and a dossier to an entry.
function follow(name) {
  const isFilter = [...byId("tag").options].some((option) => option.value === name);
  byId("search").value = "";
  for (const box of all("#filters input:checked")) box.checked = false;
  byId("tag").value = isFilter ? name : "";
  filter();
  for (let node = isFilter ? null : byId(name); node; node = node.parentElement) {
    if (node.tagName === "DETAILS") node.open = true;
  }
}

function buildCommand() {
  const chosen = all(".tick input:checked").map((box) => box.value);
  byId("command").textContent = [byId("apply").dataset.command, ...chosen].join(" ");
  byId("apply").hidden = !chosen.length;
  byId("copy").textContent = "Copy";
}

async function copy(code, button) {
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}

byId("filters").hidden = false;
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (submission) => submission.preventDefault());
// The fields are emptied only after the listeners have run.
byId("filters").addEventListener("reset", () => setTimeout(filter));
byId("copy").addEventListener("click", () => copy(byId("command"), byId("copy")));
for (const code of all("code.command")) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.addEventListener("click", () => copy(code, button));
  code.after(" ", button);
}
document.addEventListener("click", ({ target }) => {
  const link = target.closest('a[href^="#"]');
  if (link) follow(link.hash.slice(1));
});
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".tick input")) return;
  const stancesOf = (box) => JSON.parse(box.dataset.stances ?? "{}");
  const stances = stancesOf(target);
  const contradicts = ([question, stance]) => question in stances && stances[question] !== stance;
  for (const box of target.checked ? all(".tick input:checked") : []) {
    if (Object.entries(stancesOf(box)).some(contradicts)) box.checked = false;
  }
  buildCommand();
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".tick input") && !byId("apply").hidden) byId("copy").click();
});
// After Back, browsers restore the fields and the boxes, but not the folds.
document.addEventListener(
  "click",
  () => setTimeout(() => history.replaceState(folds.flatMap((fold, place) => (fold.open ? [place] : [])), "")),
  true,
);
addEventListener("pageshow", () => {
  const wasOpen = history.state && new Set(history.state);
  const restoreFolds = () => wasOpen && folds.forEach((fold, place) => (fold.open = wasOpen.has(place)));
  restoreFolds();
  setTimeout(() => (filter(), restoreFolds(), buildCommand()));
});
