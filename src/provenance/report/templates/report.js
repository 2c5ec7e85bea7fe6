"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const items = all("[data-tone]");
const groups = all("main > section, main > details, .quiet");
const openAtFirst = new Set(all("details[open]"));
let texts;

function filter() {
  const words = [...byId("search").value.toLowerCase().matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)].map((m) => m[1] ?? m[0]);
  const tone = byId("tone").value;
  const primaryOnly = byId("primary").checked;
  const filtering = Boolean(words.length || tone || primaryOnly);
  texts ??= items.map((item) => `${item.textContent} ${item.dataset.words ?? ""}`.replace(/\s+/g, " ").toLowerCase());
  let shown = 0;
  items.forEach((item, place) => {
    const wanted =
      (!tone || item.dataset.tone === tone || (tone === "suggested" && "suggested" in item.dataset)) &&
      (!primaryOnly || "primary" in item.dataset) &&
      words.every((word) => texts[place].includes(word));
    if (item.hidden === wanted) item.hidden = !wanted;
    shown += wanted;
  });
  for (const group of groups) {
    const count = group.querySelectorAll("[data-tone]:not([hidden])").length;
    group.hidden = !count;
    group.querySelector(".count")?.replaceChildren(count);
    // Opening thousands of rows at each keystroke would make typing stutter.
    if (group.tagName === "DETAILS") group.open = filtering ? count <= 300 : openAtFirst.has(group);
  }
  byId("shown").textContent = filtering ? `${shown} shown` : "";
}

function buildCommand() {
  const chosen = new Map(all(".tick input:checked").map((box) => [box.dataset.same, box.value]));
  byId("command").textContent = [byId("apply").dataset.command, ...chosen.values()].join(" ");
  byId("apply").hidden = !chosen.size;
  byId("copy").textContent = "Copy";
}

byId("filters").hidden = false;
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".tick input")) return;
  // An answer may be shown both under its link and under its events, and it excludes those that contradict it.
  const stancesOf = (box) => JSON.parse(box.dataset.stances ?? "{}");
  const stances = stancesOf(target);
  const contradicts = ([question, stance]) => question in stances && stances[question] !== stance;
  for (const box of all(".tick input")) {
    if (box.dataset.same === target.dataset.same) box.checked = target.checked;
    else if (target.checked && box.checked && Object.entries(stancesOf(box)).some(contradicts)) box.checked = false;
  }
  buildCommand();
});
byId("copy").addEventListener("click", async () => {
  getSelection().selectAllChildren(byId("command"));
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    byId("copy").textContent = "Selected";
  }
});
// The fields are emptied, or restored after Back, only once these events have passed.
byId("filters").addEventListener("reset", () => setTimeout(filter));
addEventListener("pageshow", () => setTimeout(() => (filter(), buildCommand())));
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".tick input") && !byId("apply").hidden) byId("copy").click();
});
