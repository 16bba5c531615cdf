// Answers a page of likenesses at once, and shows what the answers so far would do to the counts.

import { fetchPage, problemsIn } from "./live.js";

// Each recount is a trial write, so it waits for a pause in the answering.
const PAUSE_MS = 400;
let timer;
let pending;

document.addEventListener("click", (event) => {
  const button = event.target.closest("#settle [data-mark]");
  if (!button) return;
  for (const radio of button.form.querySelectorAll(`[type=radio][value="${button.dataset.mark}"]`)) radio.checked = true;
  recountSoon();
});
document.addEventListener("change", (event) => {
  if (event.target.matches("#settle :is([type=radio], select)")) recountSoon();
});
// The answers go along to another page of the list.
document.addEventListener("click", (event) => {
  const link = event.target.closest(".pages a");
  if (!link) return;
  const query = new URLSearchParams(link.search);
  for (const [name, value] of new FormData(document.getElementById("settle"))) {
    if (name !== "rest" && !name.startsWith("answer:")) continue;
    if (value) query.set(name, value);
    else query.delete(name);
  }
  link.search = query;
});
// A page opens with answers when the reader comes back from reviewing them.
addEventListener("pageshow", () => setTimeout(() => answered() && recountSoon()));

function answered() {
  return document.querySelector("#settle :is(:checked:is([type=radio], option):not([value='']), [type=hidden][name^='answer:'])");
}

function recountSoon() {
  clearTimeout(timer);
  pending?.abort();
  document.getElementById("running").setAttribute("aria-busy", "true");
  timer = setTimeout(recount, PAUSE_MS);
}

async function recount() {
  const [form, place] = ["settle", "running"].map((id) => document.getElementById(id));
  if (!place) return;
  let shown = [line("Nothing is answered yet.")];
  if (answered()) {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    pending = new AbortController();
    try {
      const fetched = await fetchPage(`${form.getAttribute("action")}?${query}`, { signal: pending.signal });
      shown = fetched.response.ok ? effectsIn(fetched.page) : problemsIn(fetched).map(line);
    } catch (error) {
      if (error.name === "AbortError") return;
      shown = [line("The server did not answer, so the counts are not shown.")];
    }
  }
  place.replaceChildren(...shown);
  place.toggleAttribute("data-answered", Boolean(answered()));
  place.removeAttribute("aria-busy");
}

function effectsIn(page) {
  const effects = page.getElementById("effects");
  const others = effects.querySelectorAll("li").length > 2 ? [line("More claims change; the review lists them.")] : [];
  return [line(page.querySelector("h1").textContent.replace("?", ", and the counts would be:")), ...effects.children, ...others];
}

function line(textContent) {
  return Object.assign(document.createElement("p"), { className: "aside", textContent });
}
