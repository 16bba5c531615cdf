// A picker lists the records that match what is typed. Those that are ticked stay in the list.

import { fetchPage } from "./live.js";

const PAUSE_MS = 200;

for (const picker of document.querySelectorAll("[data-picker]")) {
  const [field, list] = ["[type=search]", ".ticks"].map((each) => picker.querySelector(each));
  let timer;
  let pending;
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  });
  field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

  async function search() {
    pending?.abort();
    const { signal } = (pending = new AbortController());
    const address = `${picker.dataset.picker}&${new URLSearchParams({ q: field.value })}`;
    const fetched = await fetchPage(address, { signal }).catch(() => null);
    if (!fetched?.response.ok) return;
    const valueOf = (row) => row.querySelector("input")?.value;
    const ticked = [...list.querySelectorAll("label:has(:checked)")];
    const found = [...fetched.page.body.children].filter((row) => !ticked.some((each) => valueOf(each) === valueOf(row)));
    list.replaceChildren(...ticked, ...found);
  }
}
