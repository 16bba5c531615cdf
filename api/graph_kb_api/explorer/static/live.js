// Links and forms marked `data-live` replace the page's content in place, and keep its address true.

import { remember, typingSettled } from "./keeping.js";
import { signInAgain } from "./session.js";

let pending;
let shownAddress = location.pathname + location.search;

// If the token is missing or revoked, this asks for another and then sends the request again.
export async function fetchPage(address, options, isRetry = false) {
  const response = await fetch(address, options);
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (response.status === 401 && (await signInAgain(page))) return fetchPage(address, options, true);
  const account = isRetry && page.querySelector(".account");
  if (account) document.querySelector(".account").replaceWith(account.cloneNode(true));
  return { response, text, page };
}

// Why a request failed, in sentences. `fetched` is null if the server did not answer.
export function problemsIn(fetched) {
  if (!fetched) return ["The server did not answer. Try again."];
  if (fetched.response.status === 401) return ["You are not signed in, so nothing was done. Send it again to sign in."];
  const stated = [...fetched.page.querySelectorAll("[data-problem], .findings p:first-child")];
  if (stated.length) return stated.map((each) => each.textContent.trim());
  // The server itself refuses some requests, such as one too large, and does so in JSON.
  try {
    return [JSON.parse(fetched.text).errors[0].message];
  } catch {
    return [fetched.page.querySelector(".lede")?.textContent ?? fetched.text];
  }
}

export function showProblem(form, fetched) {
  for (const old of document.querySelectorAll("form > .problem")) old.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice bad problem", role: "alert", textContent: problemsIn(fetched).join(" ") });
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

export function enableLiveUpdates(afterUpdate) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-live], a.unfold");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const unfolded = link.closest(".node")?.dataset.id;
    update(link.getAttribute("href"), afterUpdate, { unfolded });
  });
  document.addEventListener("change", (event) => {
    if (event.target.matches("form[data-live] :is(select, [type=checkbox])")) event.target.form.requestSubmit();
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.matches("form[data-live]")) return;
    event.preventDefault();
    const fields = [...new FormData(event.target)].filter(([, value]) => value);
    const [path] = event.target.getAttribute("action").split("#");
    update(`${path}?${new URLSearchParams(fields)}`, afterUpdate, { form: event.target });
  });
  addEventListener("popstate", () => {
    if (location.pathname + location.search !== shownAddress) location.reload();
  });
}

async function update(address, afterUpdate, { unfolded, form }) {
  const main = document.querySelector("main");
  pending?.abort();
  const { signal } = (pending = new AbortController());
  main.setAttribute("aria-busy", "true");
  let fetched;
  try {
    fetched = await fetchPage(address, { signal });
    await typingSettled();
    signal.throwIfAborted();
  } catch (error) {
    if (error.name === "AbortError") return;
  }
  main.removeAttribute("aria-busy");
  if (!fetched?.response.ok) return form ? showProblem(form, fetched) : location.assign(address);

  const restore = remember(main);
  main.replaceChildren(...fetched.page.querySelector("main").childNodes);
  document.querySelector(".masthead").replaceWith(fetched.page.querySelector(".masthead"));
  history.pushState(null, "", address);
  shownAddress = location.pathname + location.search;
  afterUpdate(unfolded);
  restore();
  document.getElementById("announcer").textContent = main.querySelector("[data-announce]")?.textContent ?? "";
}
