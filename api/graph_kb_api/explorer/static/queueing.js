// Holds back what a reader does during a save, and does it in order once the page has come back.

const waiting = [];
let isSaving = false;

export function whenSaved(action) {
  if (isSaving) waiting.push(action);
  else action();
}

// `save` resolves to whether it succeeded. After a failure, what waits would fall on the wrong item.
export async function saving(element, save) {
  isSaving = true;
  element.setAttribute("aria-busy", "true");
  const succeeded = await save().finally(() => {
    isSaving = false;
    element.removeAttribute("aria-busy");
  });
  if (!succeeded) waiting.length = 0;
  while (waiting.length && !isSaving) waiting.shift()();
}

export const isBusy = () => isSaving;
