// Forms and links marked data-swap fetch the next page and put it in place of this one. Nothing flickers,
// and the focus stays put. Both pages must load the same sheets and scripts. If both have a data-parts element,
// only its data-part elements are replaced, and only those that have changed.

import { element } from "./elements.js";
import { prose, toast } from "./messages.js";
import { askPage } from "./requests.js";

const OVERDUE_MILLISECONDS = 4000;
const GIVE_UP_MILLISECONDS = 60_000;

const announcer = element("p", { class: "visually-hidden", role: "status" });
document.body.append(announcer);

const main = document.querySelector("main");
let shownPath = location.pathname;
let swaps = 0;
const served = new WeakMap(); // Each part's HTML as it came, before anyone opened or typed in it.
rememberParts(main);
let unanswered; // The last tap, while it is not known whether it counted.

export const isBusy = () => main.ariaBusy === "true";

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Loads a page into this one. `leaves` makes it a step that the browser's Back button undoes.
 * If a `form` sent it, the document is told that this was "answered" before the page is replaced.
 */
export async function swap(address, body, { leaves = false, form, key, signal } = {}) {
  main.ariaBusy = "true";
  swaps++;
  try {
    const page = await askPage(address, body, { key, signal });
    if (form) document.dispatchEvent(new CustomEvent("answered", { detail: form }));
    history[leaves ? "pushState" : "replaceState"](null, "", page.address);
    document.getElementById("toasts").replaceChildren();
    for (const refusal of main.querySelectorAll("[data-refusal]")) refusal.replaceChildren();
    show(page.html, address);
  } finally {
    main.ariaBusy = "false";
  }
}

/**
 * Like `swap`, with a refusal shown in `options.refusal` or as a message. A page that was out of date catches up.
 * A tap that gets no answer says so. Sent again, by the message's button or its own, it has the same key.
 */
export async function attempt(address, body, options = {}) {
  if (isBusy()) return;
  const tap = body instanceof URLSearchParams ? `${address} ${body}` : (body ?? address);
  if (unanswered?.tap !== tap) unanswered = { tap, key: newKey() };
  const { key } = unanswered;
  const waiting = new AbortController();
  const answer = swap(address, body, { ...options, key, signal: waiting.signal });
  const sendAgain = async () => {
    waiting.abort("sent again");
    await answer.catch(() => {});
    attempt(address, body, options);
  };
  const timers = [
    setTimeout(() => toast("The app has not answered yet.", { "Send again": sendAgain }), OVERDUE_MILLISECONDS),
    setTimeout(() => waiting.abort(), GIVE_UP_MILLISECONDS),
  ];
  const error = await answer.catch((failure) => failure);
  timers.forEach(clearTimeout);
  if (error?.isUnanswered) {
    const doubt = body === undefined ? "" : " That tap may not have counted.";
    if (waiting.signal.reason !== "sent again") toast(error.message + doubt, { "Send again": sendAgain, Close() {} });
    return;
  }
  unanswered = undefined;
  if (!error) return;
  document.getElementById("toasts").replaceChildren();
  if (error.status === 409 && body !== undefined) await attempt(location.href);
  const place = options.refusal?.isConnected && error.status === 400 ? options.refusal : document.getElementById("refused");
  if (place) showRefusal(place, error.message);
  else toast(error.message);
}

function showRefusal(place, text) {
  place.replaceChildren(...prose(text));
  const field = document.querySelector(`[aria-describedby="${place.id}"]`);
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
  place.scrollIntoView({ block: "nearest" });
}

/**
 * Catches up with what another screen has done, and resolves to whether it did. It never holds a tap up, and
 * gives way to one.
 */
export async function refresh({ signal, address = location.href } = {}) {
  const isInUse = () => document.querySelector("dialog[open], [aria-busy=true]");
  if (isInUse()) return false;
  const before = swaps;
  const page = await askPage(address, undefined, { signal });
  if (before !== swaps || isInUse()) return false;
  if (address !== location.href) history.replaceState(null, "", address);
  show(page.html);
  return true;
}

function show(html, askedOf = "") {
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.querySelector("main");
  const isInParts = main.querySelector("[data-parts]") && fresh.querySelector("[data-parts]");
  const isSamePage = location.pathname === shownPath;
  const focused = document.activeElement.id;
  rememberParts(fresh);
  document.dispatchEvent(new Event("swapping"));
  shownPath = location.pathname;
  document.title = page.title;
  if (isInParts) {
    for (const part of fresh.querySelectorAll("[data-part]")) {
      const old = document.getElementById(part.id);
      if (served.get(old) === served.get(part)) continue;
      keepFromBefore(old, part);
      old.replaceWith(part);
    }
  } else {
    if (isSamePage) keepFromBefore(main, fresh);
    main.className = fresh.className;
    main.replaceChildren(...fresh.childNodes);
  }
  if (!main.contains(document.activeElement)) (document.getElementById(focused) ?? main).focus({ preventScroll: true });
  if (!isSamePage) scrollTo(0, 0);
  const announced = main.querySelector("[data-announce]");
  const words = announced?.offsetParent ? announced.textContent : "";
  if (askedOf || announcer.textContent !== words) announcer.textContent = words;
  document.dispatchEvent(new CustomEvent("swapped", { detail: askedOf }));
}

function rememberParts(root) {
  for (const part of root.querySelectorAll("[data-part]")) served.set(part, part.innerHTML);
}

function keepFromBefore(old, fresh) {
  for (const details of fresh.querySelectorAll("details[id]")) {
    details.open = document.getElementById(details.id)?.open ?? details.open;
  }
  for (const kept of old.querySelectorAll("[data-keep]")) fresh.querySelector(`#${kept.id}`)?.replaceWith(kept);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-swap]")) return;
  event.preventDefault();
  const address = submitter?.getAttribute("formaction") ?? form.action;
  const fields = new FormData(form, submitter);
  if (form.matches("[data-with-taps]")) for (const field of new FormData(document.getElementById("taps"))) fields.append(...field);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  attempt(address, body, { form, leaves: form.matches("[data-leaves]"), refusal: form.querySelector("[data-refusal]") });
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap][href]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  attempt(link.href);
});

addEventListener("popstate", () => location.pathname === shownPath || location.reload());
