// Pointing at a report's mark, or focusing it, lights up that report on every claim.

function light({ target }) {
  const name = target.closest?.("[data-mark]")?.dataset.mark;
  for (const mark of document.querySelectorAll(".mark.lit")) mark.classList.remove("lit");
  if (!name) return;
  for (const mark of document.querySelectorAll(`[data-mark="${name}"]`)) mark.classList.add("lit");
}

document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);
