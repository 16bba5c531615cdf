// Sends each plain form in the background, so that an error leaves the page and all that was typed.

import { fetchPage, showProblem } from "./live.js";

export function enableProblems() {
  // On the window, so that a script which sends a form itself has its turn first.
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.matches("[data-plain]")) return;
    event.preventDefault();
    send(event.target, new URLSearchParams(new FormData(event.target, event.submitter)));
  });
}

// Forms are read by attribute: a field named `action` hides that property.
async function send(form, fields) {
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const isPost = form.getAttribute("method") === "post";
  const address = new URL(form.getAttribute("action"), location.href);
  if (!isPost) address.search = fields;
  const options = isPost ? { method: "POST", body: fields, headers: { "X-Background": "true" } } : {};
  const fetched = await fetchPage(address, options).catch(() => null);
  form.removeAttribute("aria-busy");
  if (!fetched?.response.ok) return showProblem(form, fetched);
  const target = new URL(fetched.response.headers.get("Location") ?? address, location.href);
  const isThisPage = target.pathname + target.search === location.pathname + location.search;
  location.assign(target);
  // To assign this page's own address with a fragment only scrolls.
  if (isThisPage && target.hash) location.reload();
}
