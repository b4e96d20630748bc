// The "Rule on a pot" page: the form, and the ruling that takes its place.
// A ruling is a step in the browser's history, so that Back, Forward and a reload all find it.

import "../drafts.js";
import { prose } from "../messages.js";
import { askPage } from "../requests.js";
import { enterCards, handFor, isFaceDown, lay, nameOwner } from "./cards-entry.js";
import "./copy.js";

const PATIENCE_MILLISECONDS = 10_000;

const form = document.getElementById("pot");
const ruling = document.getElementById("ruling");
const problem = form.querySelector("[data-problem]");
const addSeat = form.querySelector("[data-add-seat]");
const hands = [...form.querySelectorAll(".hand")];
const foldedBox = (hand) => hand.querySelector("[data-folded]");

function showSeats(count) {
  for (const hand of hands.slice(0, count)) hand.hidden = false;
  addSeat.hidden = !hands.at(-1).hidden;
}

function show() {
  const part = history.state?.ruling ? ruling : form;
  ruling.innerHTML = history.state?.ruling ?? "";
  form.hidden = part !== form;
  ruling.hidden = part !== ruling;
  (part === ruling ? ruling : document.getElementById("main")).focus();
  scrollTo(0, 0);
}

const forgetPicture = enterCards(form, (pyramids) => {
  if (pyramids.length === 1) {
    const hand = handFor(pyramids[0], hands.filter((other) => !foldedBox(other).checked));
    lay(hand, pyramids[0]);
    showSeats(hands.indexOf(hand) + 1);
    return "";
  }
  hands.forEach((hand, seat) => {
    lay(hand, pyramids[seat]);
    foldedBox(hand).checked = seat < pyramids.length && isFaceDown(pyramids[seat]);
  });
  showSeats(pyramids.length);
  return pyramids.some(isFaceDown) ? "A pyramid with a card face down has been marked as folded." : "";
});

addSeat.addEventListener("click", () => {
  const seat = hands.findIndex((hand) => hand.hidden);
  showSeats(seat + 1);
  hands[seat].querySelector(".card-button").focus();
});

for (const hand of hands) {
  const name = hand.querySelector("[name^=name-]");
  const passNameOn = () => nameOwner(hand, name.value || name.placeholder);
  name.addEventListener("input", passNameOn);
  passNameOn();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  problem.replaceChildren();
  try {
    const fields = new URLSearchParams(new FormData(form, event.submitter));
    const { html } = await askPage(form.action, fields, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
    history[history.state?.ruling ? "replaceState" : "pushState"]({ ruling: html }, "");
    show();
  } catch (error) {
    if (history.state?.ruling) history.back();
    problem.replaceChildren(...prose(error.message));
    problem.scrollIntoView({ block: "center" });
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-again]")) {
    // The same people play the next hand, with the same chips.
    for (const hand of hands) lay(hand);
    for (const box of form.querySelectorAll("[type=checkbox]")) box.checked = false;
    for (const amount of form.querySelectorAll("[name=pot], [name^=paid-]")) amount.value = "";
    forgetPicture();
  }
  if (target.closest("#ruling :is([data-again], [data-edit])")) history.back();
});

const isTaken = (hand) => [...hand.querySelectorAll("input")].some((field) => (field.type === "checkbox" ? field.checked : field.value));

showSeats(hands.findLastIndex(isTaken) + 1);
addEventListener("popstate", show);
if (history.state?.ruling) show();
