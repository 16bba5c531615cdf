// Citing a passage by selecting it. The engine counts code points, where the DOM counts UTF-16 units.

import { fetchPage } from "./live.js";

const PAUSE_MS = 200;
const PREVIEWED = 280;
const text = () => document.querySelector(".document");
const form = () => document.getElementById("cite");
// The chosen passage, in UTF-16 units of the text that is shown.
let chosen = null;
let isDragging = false;
let attributing;

document.addEventListener("selectionchange", () => isDragging || readSelection());
document.addEventListener("mousedown", ({ target }) => (isDragging = Boolean(target.closest(".document"))));
document.addEventListener("mouseup", () => {
  if (isDragging) readSelection();
  isDragging = false;
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("#cite [data-cancel]")) cancel();
  if (target.matches(".document mark") && getSelection().isCollapsed) showInIndex(JSON.parse(target.dataset.quotes));
});
document.addEventListener("keydown", (event) => {
  if (!form() || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (event.key === "Escape" && chosen) cancel();
  else if (event.target !== text()) return;
  else if (event.key === "Enter" && chosen) form().elements.text.focus();
  else if (by && event.shiftKey && chosen) moveEnd(by);
  else if (by) stepSentence(by);
  else return;
  event.preventDefault();
});

// A selection that runs out of the text is cut to it.
function readSelection() {
  const selection = getSelection();
  if (!form() || selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(text())) return;
  const range = selection.getRangeAt(0);
  choose(offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset));
}

function offsetOf(node, offset) {
  const before = new Range();
  before.selectNodeContents(text());
  const side = before.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) before.setEnd(node, offset);
  return before.toString().length;
}

function choose(from, to) {
  const whole = text().textContent;
  const words = whole.slice(from, to).trim();
  if (!words) return;
  const start = whole.indexOf(words, from);
  chosen = { start, end: start + words.length };
  const [first, points] = [Number(text().dataset.start) + [...whole.slice(0, start)].length, [...words]];
  form().elements.start.value = first;
  form().elements.end.value = first + points.length;
  const ends = [points.slice(0, PREVIEWED / 2), points.slice(-PREVIEWED / 2)].map((each) => each.join(""));
  document.getElementById("selected").textContent = points.length > PREVIEWED ? ends.join(" […] ") : words;
  form().hidden = false;
  offerAttributions(first, first + points.length);
  form().parentElement.scrollTop = 0;
  // The browser's own selection is lost when the form is typed in.
  CSS.highlights?.set("selected", new Highlight(rangeOf(chosen)));
}

function cancel() {
  chosen = null;
  form().hidden = true;
  CSS.highlights?.delete("selected");
  getSelection().removeAllRanges();
  text().focus({ preventScroll: true });
}

function rangeOf({ start, end }) {
  const range = new Range();
  const nodes = document.createTreeWalker(text(), NodeFilter.SHOW_TEXT);
  for (let at = 0, node; at < end && (node = nodes.nextNode()); at += node.length) {
    if (at <= start && start < at + node.length) range.setStart(node, start - at);
    if (end <= at + node.length) range.setEnd(node, end - at);
  }
  return range;
}

// The server finds the sentences, so that they are those of search. Its offsets count code points.
function sentences() {
  const units = [0];
  for (const point of text().textContent) units.push(units.at(-1) + point.length);
  return JSON.parse(text().dataset.sentences).map(([start, end]) => ({ start: units[start], end: units[end] }));
}

function wordEnds() {
  return [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text().textContent)]
    .filter(({ segment }) => segment.trim())
    .map(({ index, segment }) => index + segment.length);
}

// With nothing chosen, it starts at the passage that the page was opened on, or else the first in sight.
function stepSentence(by) {
  const all = sentences();
  const opened = document.getElementById("quote");
  if (!chosen && opened) select(all.find((each) => each.end > offsetOf(opened, 0)));
  else if (!chosen) select(all.find((each) => rangeOf(each).getBoundingClientRect().top >= 0));
  else if (by > 0) select(all.find((each) => each.start >= chosen.end));
  else select(all.findLast((each) => each.end <= chosen.start));
}

function moveEnd(by) {
  const ends = wordEnds().filter((end) => end > chosen.start);
  const end = by > 0 ? ends.find((each) => each > chosen.end) : ends.findLast((each) => each < chosen.end);
  if (end) select({ start: chosen.start, end });
}

function select(span) {
  if (!span) return;
  choose(span.start, span.end);
  const range = rangeOf(chosen);
  getSelection().removeAllRanges();
  getSelection().addRange(range);
  const { top, bottom } = range.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight * 0.8) scrollBy(0, top - innerHeight * 0.25);
}

// What was chosen for another passage must not be sent with this one.
async function offerAttributions(start, end) {
  const place = document.getElementById("resting");
  if (attributing?.span === `${start} ${end}`) return;
  const turn = (attributing = { span: `${start} ${end}` });
  place.replaceChildren();
  await new Promise((done) => setTimeout(done, PAUSE_MS));
  if (turn !== attributing) return;
  const fetched = await fetchPage(`${place.dataset.address}&${new URLSearchParams({ start, end })}`).catch(() => null);
  const offered = fetched?.page.querySelector(".resting");
  if (offered && turn === attributing) place.replaceChildren(offered);
}

function showInIndex(ids) {
  const entries = [...document.querySelectorAll("[data-quote]")];
  for (const entry of entries) entry.classList.toggle("chosen", ids.includes(entry.dataset.quote));
  entries.find((entry) => ids.includes(entry.dataset.quote))?.focus();
}
