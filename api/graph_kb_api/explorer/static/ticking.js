// A button marked `data-tick-all` ticks every box of its form or, if all are ticked, none.

document.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-tick-all]")?.form;
  if (!form) return;
  const boxes = [...form.elements].filter((each) => each.type === "checkbox");
  const checked = boxes.some((box) => !box.checked);
  for (const box of boxes) box.checked = checked;
});
