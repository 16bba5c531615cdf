// What a reader has typed, opened and scrolled to, carried over when the content is replaced.

const CONTROLS = "input:not([type=hidden]), textarea, select, button, details, summary";
const edited = new WeakSet();
let composition;

document.addEventListener("input", ({ target }) => edited.add(target));
document.addEventListener("compositionstart", () => {
  composition = new Promise((done) => document.addEventListener("compositionend", done, { once: true }));
});

// Replacing a field would break off a character that is being composed, as in Japanese.
export const typingSettled = () => composition;

// Notes the state of `main`, and returns a function that gives it to the new content.
export function remember(main) {
  const controls = controlsOf(main);
  const active = main.contains(document.activeElement) ? document.activeElement : null;
  const anchor = active?.closest("[id]:not(main)");
  const tops = new Map([active, anchor].filter(Boolean).map((each) => [each, each.getBoundingClientRect().top]));
  const selection = active?.selectionStart == null ? null : [active.selectionStart, active.selectionEnd, active.selectionDirection];
  const scrolled = [...main.querySelectorAll(".ticks[id]")].map((each) => [each.id, each.scrollTop]);
  return () => {
    const fresh = controlsOf(main);
    let focused;
    for (const [key, old] of controls) {
      const counterpart = fresh.get(key);
      if (counterpart) copyState(old, counterpart);
      if (old === active) focused = counterpart;
    }
    for (const [id, scrollTop] of scrolled) document.getElementById(id)?.scrollTo(0, scrollTop);
    const counterpart = focused ?? (anchor && document.getElementById(anchor.getAttribute("id")));
    if (!counterpart) return;
    scrollBy(0, counterpart.getBoundingClientRect().top - tops.get(focused ? active : anchor));
    if (counterpart.contains(document.activeElement)) return;
    if (counterpart.tabIndex < 0) counterpart.tabIndex = -1;
    counterpart.focus({ preventScroll: true });
    if (focused && selection) counterpart.setSelectionRange(...selection);
  };
}

function copyState(old, counterpart) {
  if (old.localName === "details") counterpart.open = old.open;
  if (!edited.has(old)) return;
  if (old.type === "file") counterpart.files = old.files;
  else if (old.type === "checkbox" || old.type === "radio") {
    if (counterpart.checked === old.checked) return;
    counterpart.checked = old.checked;
  } else {
    if (counterpart.value === old.value) return;
    counterpart.value = old.value;
  }
  // The server has not seen this yet, so it must outlast the next update too.
  edited.add(counterpart);
}

// Each control, under a key that its counterpart on the next page has too.
function controlsOf(main) {
  const groups = Map.groupBy(main.querySelectorAll(CONTROLS), describe);
  return new Map([...groups].flatMap(([key, alike]) => alike.map((each, index) => [`${key} ${index}`, each])));
}

function describe(control) {
  if (control.id) return control.id;
  const place = control.closest("[id]").getAttribute("id");
  if (control.matches("details, summary")) {
    const summary = control.closest("details").querySelector("summary");
    return JSON.stringify([place, control.localName, summary?.textContent.replace(/[\d,]+/g, "")]);
  }
  // The hidden fields of a form that writes say what it acts on, so no text moves to another record.
  const hidden = control.form?.querySelectorAll("[method=post] [type=hidden]:not([name=form_id], [name=back], [name=seen])") ?? [];
  const choice = control.matches("[type=checkbox], [type=radio], button") ? control.value : "";
  return JSON.stringify([place, control.localName, control.name, choice, ...[...hidden].map((each) => each.value)]);
}
