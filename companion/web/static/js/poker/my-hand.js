// "My hand". The form's fields are the whole hand. This device keeps them, and posts them at every change; the
// answer is the form again, with the advice in it.

import { setCardField } from "../card-fields.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { element } from "../elements.js";
import { prose } from "../messages.js";
import { onPicture, pictureForm } from "../picture.js";
import { askJson, send } from "../requests.js";

const KEPT_MILLISECONDS = 12 * 3600 * 1000;
const PATIENCE_MILLISECONDS = 20_000;
const TYPING_PAUSE_MILLISECONDS = 350;
const OF_THE_TABLE = ["night", "players", "deal", "dealer", "ante", "bet", "raises", "double-bet"];

let form;
let hand; // the fields, as the player last left them
let soundHand; // the last that the app did not refuse
let latestQuestion = 0;
let isDue = false; // a question is waiting for the card picker to close
let typing;

const part = (name) => form.querySelector(`[data-${name}]`);
const heldFields = () => [...form.querySelectorAll(".held .card-field")];
const typedFields = () => [...form.querySelectorAll("input[name]")].filter((field) => !part("answer").contains(field));
const isBeingEntered = () => document.querySelector("dialog[open]") || form.querySelector(".doubtful");

// A browser may refuse to store anything. The hand then lasts as long as the page.
function withStorage(use) {
  try {
    return use(localStorage, `my hand ${form.dataset.key}`);
  } catch {
    return undefined;
  }
}

function recall() {
  const kept = withStorage((storage, key) => JSON.parse(storage.getItem(key)));
  return new URLSearchParams(kept?.until > Date.now() ? kept.hand : "");
}

function keep(fields) {
  withStorage((storage, key) => storage.setItem(key, JSON.stringify({ hand: `${fields}`, until: Date.now() + KEPT_MILLISECONDS })));
}

function setHand(fields) {
  hand = fields;
  for (const field of typedFields()) {
    if (field.type === "checkbox") field.checked = hand.has(field.name);
    else field.value = hand.get(field.name) ?? "";
  }
}

/** A card that a picture left in doubt is not part of the hand until it has been checked. */
function readHand() {
  hand = new URLSearchParams(new FormData(form));
  hand.delete("card");
  for (const field of heldFields()) hand.append("card", field.querySelector(".doubtful") ? "" : field.querySelector("input").value);
  keep(hand);
}

async function ask() {
  const question = ++latestQuestion;
  if ((isDue = Boolean(isBeingEntered()))) return;
  const fields = new URLSearchParams(hand);
  const seat = document.querySelector("[data-my-seat]")?.dataset.mySeat;
  if (seat) for (const name of ["night", "seated"]) fields.set(name, seat);
  form.classList.add("asking");
  const answer = await send(form.action, fields, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) })
    .then((response) => response.text())
    .catch((error) => error);
  if (question !== latestQuestion || (isDue = Boolean(isBeingEntered()))) return;
  form.classList.remove("asking");
  if (answer instanceof Error) complain(answer);
  else show(answer);
  const beside = part("problem").textContent || form.querySelector(".to-do")?.innerText || "";
  part("beside-fields")?.replaceChildren(...prose(beside)); // on a phone, the keyboard hides the rest
}

function show(html) {
  const place = part("answer");
  const controls = () => [...place.querySelectorAll("button, input, select, summary")];
  const [focused, focusedAt] = [document.activeElement.id, controls().indexOf(document.activeElement)];
  const open = [...place.querySelectorAll("details[open]")].map((details) => details.id);
  place.innerHTML = html;
  for (const details of place.querySelectorAll("details")) details.open = open.includes(details.id);
  if (focusedAt >= 0) (document.getElementById(focused) ?? controls()[focusedAt])?.focus({ preventScroll: true });
  part("problem").replaceChildren();
  part("summary").textContent = part("headline")?.textContent ?? "";
  if (part("headline")) part("reading").textContent = "";
  // The cards of a hand that is over stay kept until others are entered, in case the host takes its end back.
  if (!part("moved-on")) readHand();
  soundHand = hand;
}

function complain(error) {
  part("problem").replaceChildren(...prose(error.message));
  if (error.status !== 400) {
    part("problem").append(element("button", { class: "button small", type: "button", "data-ask-again": true }, "Send again"));
  } else if (soundHand) {
    keep(soundHand);
  } else if (`${hand}`) {
    setHand(new URLSearchParams()); // what was kept no longer fits, and there is no form yet in which to mend it
    ask();
  }
}

/** Clears all but the table, and moves the button on by `seats`. */
function nextHand(seats = 1) {
  const fields = new URLSearchParams([...hand].filter(([name]) => OF_THE_TABLE.includes(name)));
  fields.set("dealer", Number(hand.get("dealer")) + seats);
  setHand(fields);
  keep(hand);
  return ask();
}

async function layFromPicture(file) {
  const { cards } = await askJson(form.dataset.readAt, pictureForm(file));
  const sure = cards.filter((seen) => seen.sure).length;
  const dealt = heldFields().filter((field) => !field.parentElement.hidden).length;
  const larger = form.querySelector(`#deal-${sure}`);
  if (sure > dealt && !larger) throw new Error(`That picture has ${sure} cards in it. Take one of your own cards alone.`);
  if (part("headline")) await nextHand();
  if (sure > dealt) form.querySelector(`#deal-${sure}`).checked = true;
  const deal = Math.max(sure, dealt);
  heldFields().forEach((field, at) => {
    const { card, sure, alternatives } = (at < deal && cards[at]) || {};
    setCardField(field, card, { doubtful: !sure, suggestions: alternatives });
  });
  const found = cards.filter((seen) => seen.card).length;
  const unread = found < deal ? `${found} of ${deal} cards were read. Tap in the rest.` : "";
  part("reading").textContent = unread || (sure < deal ? "Check the cards marked with a question mark, and tap any that is wrong." : "");
  changed();
}

function changed() {
  readHand();
  latestQuestion++;
  setTimeout(ask); // by when the picker has opened again, if it is going on to the next card
}

function tapped({ target }) {
  const bets = target.closest("[data-bets]")?.dataset.bets;
  if (bets !== undefined) {
    form.elements.bets.value = bets;
    changed();
  } else if (target.closest("[data-confirm]")) {
    for (const field of heldFields()) setCardField(field, field.querySelector("input").value);
    changed();
  } else if (target.closest("[data-next-hand]")) nextHand(Number(target.closest("[data-next-hand]").dataset.nextHand));
  else if (target.closest("[data-ask-again]")) ask();
}

/** The form outlasts a swap, which means that the night has changed. */
function follow() {
  const found = document.getElementById("my-hand");
  if (!found) return;
  if (found !== form) {
    form = found;
    setHand(recall());
    onPicture(form.querySelector(".picture-input"), layFromPicture);
    form.addEventListener("click", tapped);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", ({ target }) => target.type === "file" || changed());
    form.addEventListener("input", ({ target }) => {
      clearTimeout(typing);
      if (target.inputMode) typing = setTimeout(changed, TYPING_PAUSE_MILLISECONDS);
    });
  }
  ask();
}

ignoreDoubleTaps("[data-bets]");
document.addEventListener("close", () => setTimeout(() => isDue && ask()), { capture: true });
document.addEventListener("swapped", follow);
follow();
