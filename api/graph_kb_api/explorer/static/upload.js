// Previews the files whenever they or an option change. The files stay chosen, ready to import.

import { answerTo, bringIntoView, paragraph } from "./answers.js";

const form = document.getElementById("upload");
const findings = document.getElementById("findings");
const mapping = document.getElementById("mapping");
if (form) enableUpload(form.querySelector("[type=file]"));

function enableUpload(chooser) {
  let held = [];
  let latest;
  let isImporting = false;

  // A new choice adds to the files, and takes the place of any that has the same name.
  function addFiles() {
    const fresh = [...chooser.files].filter((file) => !held.includes(file));
    const names = new Set(fresh.map((file) => file.name));
    held = [...held.filter((file) => !names.has(file.name)), ...fresh];
    const transfer = new DataTransfer();
    for (const file of held) transfer.items.add(file);
    chooser.files = transfer.files;
    held = [...chooser.files];
    for (const box of mapping.querySelectorAll("[name=leave_out]")) box.checked &&= !names.has(box.value);
  }

  function preview() {
    if (isImporting) return;
    addFiles();
    if (held.length) form.requestSubmit();
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isImporting) return;
    const body = new FormData(form, event.submitter);
    const turn = (latest = {});
    isImporting = body.get("step") === "commit";
    findings.replaceChildren(paragraph("aside", isImporting ? "Importing…" : "Reading the files…"));
    const { answer, page } = await answerTo(form, body, "findings");
    if (turn !== latest) return;
    isImporting = false;
    findings.replaceChildren(...answer);
    if (page) showMapping(page.getElementById("mapping"));
    // Someone who is adjusting the mapping stays with it.
    if (!mapping.contains(document.activeElement)) bringIntoView(findings);
    if (!findings.querySelector("[data-imported]")) return;
    form.reset();
    held = [];
  });
  findings.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-leave-out]")) return;
    for (const box of mapping.querySelectorAll("[data-faulty]")) box.checked = true;
    chooser.focus({ preventScroll: true });
    preview();
  });
  form.addEventListener("input", () => {
    if (isImporting) return;
    latest = undefined;
    findings.replaceChildren();
  });
  form.addEventListener("change", preview);
  // Choosing the same file again, perhaps edited, fires this and not `change`.
  chooser.addEventListener("cancel", preview);
  // Files may have been chosen while this module was still loading.
  preview();
}

function showMapping(fresh) {
  const identity = (control) => `${control.name} ${control.type === "checkbox" ? control.value : ""}`;
  const focused = mapping.contains(document.activeElement) && identity(document.activeElement);
  const opened = [...mapping.querySelectorAll("details[open]")].map((each) => each.id);
  mapping.replaceChildren(...fresh.childNodes);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  [...mapping.querySelectorAll("select, input")].find((each) => identity(each) === focused)?.focus({ preventScroll: true });
}
