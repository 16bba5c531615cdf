// A form marked `data-answer` posts in the background, so its text stays as it is.

import { fetchPage, problemsIn } from "./live.js";

const REPEATED = "This was sent twice, and written once. To write the same again, reload the page first.";

// Forms are read by attribute: a field named `dataset`, `id` or `action` hides that property.
export function enableAnswers() {
  for (const form of document.querySelectorAll("form[data-answer]")) {
    const place = document.getElementById(form.getAttribute("data-answer"));
    let latest;
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const body = new FormData(form, event.submitter);
      const turn = (latest = {});
      place.replaceChildren(paragraph("aside", "Working…"));
      const { answer } = await answerTo(form, body, place.id);
      if (turn !== latest) return;
      place.replaceChildren(...answer);
      bringIntoView(place);
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
  }
}

// The nodes to show in the element `id`, and the page that they came from, if there is one.
export async function answerTo(form, body, id) {
  const failure = (words) => ({ answer: [paragraph("notice bad", words)] });
  try {
    const fetched = await fetchPage(form.getAttribute("action"), { method: "POST", body });
    const { response, page } = fetched;
    const answer = page.getElementById(id);
    if (response.headers.has("X-Repeated")) answer?.prepend(paragraph("notice", REPEATED));
    if (answer) return { answer: answer.childNodes, page };
    return failure(problemsIn(fetched).join(" "));
  } catch {
    return failure(body.has("files") ? "A file changed after it was chosen, or the server did not answer. Choose the files again." : "The server did not answer. Try again.");
  }
}

// On a phone an answer arrives below its form, out of sight.
export function bringIntoView(answer) {
  const { top } = answer.getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.8) answer.scrollIntoView();
}

export function paragraph(className, textContent) {
  return Object.assign(document.createElement("p"), { className, textContent });
}
