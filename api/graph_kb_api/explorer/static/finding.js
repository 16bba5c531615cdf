// Judging the proposed passages by keyboard, with the count kept up to date in place.

import { fetchPage, problemsIn } from "./live.js";
import { isBusy, saving, whenSaved } from "./queueing.js";

const STEPS = { j: 1, k: -1 };
const finder = () => document.getElementById("finder");
const proposals = () => [...document.querySelectorAll(".proposal")];
const position = () => proposals().findIndex((each) => each.classList.contains("current"));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input:not([type=radio]), textarea, dialog, .masthead")) return;
  const key = event.key.toLowerCase();
  // A key that is held down steps on, but neither judges nor piles up.
  if (/^[a-z]$/.test(key) && (!event.repeat || (key in STEPS && !isBusy()))) whenSaved(() => press(key));
});
document.addEventListener("focusin", ({ target }) => {
  const proposal = target.closest(".proposal");
  if (proposal && !isBusy()) mark(proposal);
});
document.addEventListener("click", (event) => {
  // A double click's second half would fall on the passage that has taken the first one's place.
  if (event.detail > 1 && event.target.closest("#finder [name=decision]")) return event.preventDefault();
  const stepper = event.target.closest("[data-step]");
  if (stepper) whenSaved(() => step(Number(stepper.dataset.step)));
  if (event.target.id !== "more" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!isBusy()) load(event.target.href, {}, proposals().length);
});
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!finder().contains(form)) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const passage = form.closest(".proposal")?.dataset.passage;
  whenSaved(() => {
    const judged = proposals().findIndex((each) => each.dataset.passage === passage);
    // A click that waited may be on the very passage that was being saved.
    if (passage && judged < 0) return;
    load(form.getAttribute("action"), { method: "POST", body }, judged < 0 ? position() : judged);
  });
});

function press(key) {
  if (key in STEPS) return step(STEPS[key]);
  const control = finder().querySelector(`:is(.current, #decided) [data-key=${key}]`);
  // A key never judges a passage that has been scrolled away. It brings the passage back.
  if (control?.name === "decision" && control.closest(".current") && !isOnScreen()) show(position());
  else control?.click();
}

function step(by) {
  const [next, more] = [position() + by, document.getElementById("more")];
  if (next === proposals().length && more) load(more.href, {}, next);
  else show(next);
}

function mark(proposal) {
  for (const each of proposals()) each.classList.toggle("current", each === proposal);
  if (proposal) history.replaceState({ passage: proposal.dataset.passage, index: position() }, "");
}

function isOnScreen() {
  const { top, bottom } = finder().querySelector(".current .passage").getBoundingClientRect();
  return top < innerHeight && bottom > finder().querySelector(".running").getBoundingClientRect().bottom;
}

// After Back or a reload, goes to the passage that was current, or to the one that has taken its place.
function resume() {
  if (!history.state) return mark(proposals()[0]);
  const index = proposals().findIndex((each) => each.dataset.passage === history.state.passage);
  show(index < 0 ? history.state.index : index);
}

function show(index) {
  const all = proposals();
  const proposal = all[Math.max(0, Math.min(index, all.length - 1))];
  if (!proposal) return;
  mark(proposal);
  proposal.focus({ preventScroll: true });
  proposal.scrollIntoView({ block: "nearest" });
}

function load(address, options, index) {
  saving(finder(), () => replaceFinder(address, options, index));
}

async function replaceFinder(address, options, index) {
  const fetched = await fetchPage(address, options).catch(() => null);
  const fresh = fetched?.response.ok && fetched.page.getElementById("finder");
  if (!fresh) return refuse(fetched);
  finder().replaceWith(fresh);
  history.replaceState(null, "", fetched.response.url);
  show(index);
  const said = ["#decided p", "#count"].map((each) => fresh.querySelector(each)?.textContent ?? "");
  document.getElementById("announcer").textContent = said.join(" ");
  return true;
}

function refuse(fetched) {
  const textContent = problemsIn(fetched).join(" ");
  Object.assign(document.getElementById("refusal"), { hidden: false, textContent });
}

resume();
