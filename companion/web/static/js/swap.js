// Forms and links marked data-swap fetch the next page and put it in place of this one. Nothing flickers,
// and the focus stays put. Both pages must load the same sheets and scripts.

import { element } from "./elements.js";
import { prose, toast } from "./messages.js";
import { sendAsking } from "./requests.js";

const announcer = element("p", { class: "visually-hidden", role: "status" });
document.body.append(announcer);

const main = document.querySelector("main");
let shownPath = location.pathname;

export const isBusy = () => main.ariaBusy === "true";

/** Loads a page into this one. `leaves` makes it a step that the browser's Back button undoes. */
export async function swap(address, body, { leaves = false } = {}) {
  main.ariaBusy = "true";
  try {
    const response = await sendAsking(address, body);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    history[leaves ? "pushState" : "replaceState"](null, "", response.headers.get("Content-Location") ?? response.url);
    show(page);
  } finally {
    main.ariaBusy = "false";
  }
}

/** Like `swap`, with a refusal shown in `options.refusal` or as a message. A page that was out of date catches up. */
export async function attempt(address, body, options) {
  if (isBusy()) return;
  try {
    await swap(address, body, options);
  } catch (error) {
    if (error.status === 409) await attempt(location.href);
    if (options?.refusal?.isConnected && error.status === 400) showRefusal(options.refusal, error.message);
    else toast(error.message);
  }
}

function showRefusal(place, text) {
  place.replaceChildren(...prose(text));
  const field = document.querySelector(`[aria-describedby="${place.id}"]`);
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
  place.scrollIntoView({ block: "nearest" });
}

function show(page) {
  const isSamePage = location.pathname === shownPath;
  const focused = document.activeElement.id;
  const fresh = page.querySelector("main");
  if (isSamePage) keepFromBefore(fresh);
  shownPath = location.pathname;
  document.title = page.title;
  document.getElementById("toasts").replaceChildren();
  main.className = fresh.className;
  main.replaceChildren(...fresh.childNodes);
  (document.getElementById(focused) ?? main).focus({ preventScroll: true });
  if (!isSamePage) scrollTo(0, 0);
  announcer.textContent = main.querySelector("[data-announce]")?.textContent ?? "";
  document.dispatchEvent(new Event("swapped"));
}

function keepFromBefore(fresh) {
  for (const details of fresh.querySelectorAll("details[id]")) {
    details.open = document.getElementById(details.id)?.open ?? details.open;
  }
  for (const kept of main.querySelectorAll("[data-keep]")) fresh.querySelector(`#${kept.id}`)?.replaceWith(kept);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-swap]")) return;
  event.preventDefault();
  if (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm)) return;
  const address = submitter?.getAttribute("formaction") ?? form.action;
  const options = { leaves: form.matches("[data-leaves]"), refusal: form.querySelector("[data-refusal]") };
  attempt(address, new URLSearchParams(new FormData(form, submitter)), options);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap][href]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  attempt(link.href);
});

addEventListener("popstate", () => location.pathname === shownPath || location.reload());
