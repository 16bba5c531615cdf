// Offers the claims that fit what is typed in the form that cites.

import { fetchPage } from "./live.js";

const PAUSE_MS = 200;
const form = () => document.getElementById("cite");
let timer;
let pending;

document.addEventListener("input", ({ target }) => {
  if (!target.matches("#cite [name=text]")) return;
  clearTimeout(timer);
  pending?.abort();
  // The claim that was ticked is no longer the one that is meant.
  for (const radio of form().querySelectorAll("[name=claim]")) radio.checked = false;
  timer = setTimeout(offerClaims, PAUSE_MS, target.value);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("#cite input")) return;
  // Enter would press the first button, and so choose a stance that nobody chose.
  event.preventDefault();
  form().querySelector(form().querySelector("[name=claim]:checked") ? "[name=decision]" : "[type=radio]").focus();
});

// A new claim is never ticked for the reader, since a mistyped search would then make one.
document.addEventListener("invalid", ({ target }) => {
  if (!target.matches("#cite [name=claim]")) return;
  const advice = form().querySelector("[name=claim]:not([value=''])")
    ? "Tick the claim to cite it on."
    : "No stored claim fits. Tick this to make a new claim of what you typed.";
  target.setCustomValidity(target.validity.valueMissing ? advice : "");
}, true);
for (const type of ["input", "click"]) {
  document.addEventListener(type, () => {
    for (const radio of form()?.querySelectorAll("[name=claim]") ?? []) radio.setCustomValidity("");
  }, true);
}

async function offerClaims(q) {
  pending = new AbortController();
  const address = `${form().dataset.choices}?${new URLSearchParams({ q })}`;
  const fetched = await fetchPage(address, { signal: pending.signal }).catch(() => null);
  const offered = fetched?.page.getElementById("choices");
  if (!offered) return;
  const hadFocus = document.activeElement.matches("#choices input");
  const ticked = form().querySelector("[name=claim]:checked")?.value;
  document.getElementById("choices").replaceWith(offered);
  const again = [...offered.querySelectorAll("input")].find((each) => each.value === ticked);
  if (again) again.checked = true;
  if (hadFocus) (again ?? offered.querySelector("input")).focus();
}
