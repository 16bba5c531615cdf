// Tracing by keyboard, with the count kept up to date in place.

import { fetchPage, problemsIn } from "./live.js";
import { isBusy, saving, whenSaved } from "./queueing.js";

const STEPS = { j: 1, k: -1 };
const TYPED = "input:not([type=checkbox]), textarea, select";
const tracer = () => document.getElementById("tracer");
const steps = () => [...document.querySelectorAll(".step")];

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.closest("dialog, .masthead")) return;
  if (target.matches(TYPED)) return typed(event);
  const key = event.key.toLowerCase();
  // A key that is held down steps on, but neither decides nor piles up.
  if (key.length !== 1 || (event.repeat && (isBusy() || !(key in STEPS)))) return;
  if (isBusy() || controlFor(key)) event.preventDefault();
  whenSaved(() => {
    // What waited behind the key that opens a field is text for that field.
    const field = document.activeElement;
    if (field.matches("input:not([type])")) field.setRangeText(event.key, field.selectionStart, field.selectionEnd, "end");
    else press(key);
  });
});
document.addEventListener("click", (event) => {
  // A double click's second half would fall on the proposal that has taken the first one's place.
  if (event.detail > 1 && event.target.closest("#tracer [name=basis]")) return event.preventDefault();
  const form = event.target.closest("[data-tick]")?.form;
  if (!form) return;
  const checked = boxesOf(form).some((box) => !box.checked);
  for (const box of boxesOf(form)) box.checked = checked;
  countTicks();
});
document.addEventListener("change", countTicks);
document.addEventListener("submit", (event) => {
  if (!tracer().contains(event.target) || event.target.matches("[enctype]")) return;
  event.preventDefault();
  // Its proposal may be gone by the time that another save is done.
  if (isBusy()) return;
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  saving(tracer(), () => send(event.target.getAttribute("action"), body));
});

function controlFor(key) {
  return tracer().querySelector(`:is(.step[open], #decided) [data-key="${CSS.escape(key)}"]`);
}

function press(key) {
  if (key in STEPS) return show(steps().findIndex((each) => each.open) + STEPS[key]);
  const control = controlFor(key);
  const step = control?.closest(".step");
  // A key never decides on reports that have been scrolled away. It brings them back.
  if (step && !isOnScreen(step)) show(steps().indexOf(step));
  else if (control?.matches(TYPED)) control.select(), control.focus();
  else control?.click();
}

// Enter presses the button beside a field, and Escape gives the keys back to the page.
function typed(event) {
  const step = event.target.closest(".step");
  if (!step) return;
  if (event.key === "Escape") step.querySelector("summary").focus({ preventScroll: true });
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.target.closest("label").nextElementSibling.click();
}

function boxesOf(form) {
  return [...form.querySelectorAll("[name=reports]")];
}

function countTicks() {
  for (const place of document.querySelectorAll("[data-ticked]")) {
    const ticked = boxesOf(place.closest("form")).filter((box) => box.checked);
    place.textContent = `${ticked.flatMap((box) => JSON.parse(box.value)).length} ticked ·`;
  }
}

function isOnScreen(step) {
  const { top, bottom } = step.getBoundingClientRect();
  return top < innerHeight && bottom > Math.max(0, tracer().querySelector(".running").getBoundingClientRect().bottom);
}

function show(index) {
  const step = steps()[Math.max(0, Math.min(index, steps().length - 1))];
  if (!step) return;
  for (const each of steps()) each.open = each === step;
  step.querySelector("summary").focus({ preventScroll: true });
  step.scrollIntoView({ block: step.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
}

async function send(address, body) {
  const fetched = await fetchPage(address, { method: "POST", body }).catch(() => null);
  const fresh = fetched?.response.ok && fetched.page.getElementById("tracer");
  if (!fresh) return refuse(fetched);
  tracer().replaceWith(fresh);
  history.replaceState(null, "", fetched.response.url);
  countTicks();
  scrollTo(0, 0);
  fresh.querySelector(".step[open] summary, #finished")?.focus({ preventScroll: true });
  const said = ["#decided p", "#count"].map((each) => fresh.querySelector(each)?.textContent ?? "");
  document.getElementById("announcer").textContent = said.join(" ");
  return true;
}

function refuse(fetched) {
  const textContent = problemsIn(fetched).join(" ");
  Object.assign(document.getElementById("refusal"), { hidden: false, textContent }).scrollIntoView({ block: "nearest" });
}

countTicks();
