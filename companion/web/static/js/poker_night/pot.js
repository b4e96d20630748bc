// The "Rule on a pot" page: the form, and the ruling that takes its place.
// A ruling is a step in the browser's history, so that Back, Forward and a reload all find it.

import { restoreAll } from "../drafts.js";
import { element } from "../elements.js";
import { prose } from "../messages.js";
import { askPage } from "../requests.js";
import { enterCards, handFor, isFaceDown, lay } from "./cards-entry.js";
import "./copy.js";
import { askOwners } from "./owners.js";

const PATIENCE_MILLISECONDS = 10_000;

const form = document.getElementById("pot");
const ruling = document.getElementById("ruling");
const problem = form.querySelector("[data-problem]");
const addSeat = form.querySelector("[data-add-seat]");
const hands = [...form.querySelectorAll(".hand")];
const foldedBox = (hand) => hand.querySelector("[data-folded]");
const shownHands = () => hands.filter((hand) => !hand.hidden);
const hasEntry = (hand) => [...hand.querySelectorAll("input")].some((field) => (field.type === "checkbox" ? field.checked : field.value));
const wasPictured = () => form.elements.reading.value !== "";
const changed = () => form.dispatchEvent(new Event("change", { bubbles: true }));

/** A night's own names are taken whole, since one of them may have a comma in it. */
function namesNow() {
  const { value, defaultValue, dataset } = form.elements.players;
  if (value === defaultValue) return JSON.parse(dataset.names);
  return [...new Set(value.split(/[,;、，]/).map((name) => name.trim()))].filter(Boolean);
}

function showHands(isShown) {
  hands.forEach((hand, seat) => {
    hand.hidden = !isShown(hand, seat);
    if (hand.hidden) hand.querySelector("select").value = "";
  });
  addSeat.hidden = shownHands().length === hands.length;
}

function empty(hand, pyramid) {
  lay(hand, pyramid);
  foldedBox(hand).checked = Boolean(pyramid && isFaceDown(pyramid));
  hand.querySelector("[name^=paid-]").value = "";
}

function offerNames() {
  for (const select of form.querySelectorAll("select")) {
    const chosen = select.value;
    select.replaceChildren(select.options[0], ...namesNow().map((name) => element("option", { value: name }, name)));
    select.value = namesNow().includes(chosen) ? chosen : "";
    select.hidden = !namesNow().length;
  }
}

/** The one name that has been retyped, as [was, is], if nothing else in the list has changed. */
function retyped(before, now) {
  const changes = before.map((name, seat) => [name, now[seat]]).filter(([was, is]) => was !== is);
  return before.length === now.length && changes.length === 1 ? changes[0] : [];
}

/** Cards keep their owner when the names are mended. Hands that are still to be tapped in get the other names, in order. */
function seatPlayers() {
  const [before, now] = [namesSeated, (namesSeated = namesNow())];
  const [was, is] = retyped(before, now);
  if (!wasPictured()) showHands((hand, seat) => hasEntry(hand) || seat < Math.max(2, now.length));
  const had = shownHands().map((hand) => (hasEntry(hand) ? hand.querySelector("select").value : ""));
  const kept = had.map((owner) => (owner === was ? is : now.includes(owner) ? owner : ""));
  offerNames();
  if (wasPictured()) {
    const wereWorkedOut = form.elements.clockwise.checked && !was && String(before) !== String(now);
    owners.set(wereWorkedOut ? [] : kept);
    return askIfUnowned();
  }
  // Cards that were tapped in before any name was typed go by their places. No others change hands.
  const isOpen = (hand, seat) => !hasEntry(hand) || (!had[seat] && seat >= before.length);
  const free = now.filter((name) => !kept.includes(name));
  owners.set(shownHands().map((hand, seat) => kept[seat] || (isOpen(hand, seat) ? free.shift() : "")));
  changed();
}

function askIfUnowned() {
  const isUnowned = wasPictured() && namesNow().length && shownHands().every((hand) => !hand.querySelector("select").value);
  if (isUnowned) form.elements.reading.value = owners.ask(shownHands().length);
  else owners.set();
  changed();
}

function show() {
  const part = history.state?.ruling ? ruling : form;
  ruling.innerHTML = history.state?.ruling ?? "";
  form.hidden = part !== form;
  ruling.hidden = part !== ruling;
  (part === ruling ? ruling : document.getElementById("main")).focus();
  scrollTo(0, 0);
}

offerNames();
restoreAll();
showHands((hand) => hasEntry(hand) || hand.querySelector("select").value);
const owners = askOwners(form, namesNow);
let namesSeated = namesNow();
if (shownHands().length < 2) seatPlayers();

const forgetPicture = enterCards(form, (pyramids) => {
  if (pyramids.length === 1) {
    const taker = handFor(pyramids[0], hands.filter((other) => !foldedBox(other).checked));
    lay(taker, pyramids[0]);
    showHands((hand) => !hand.hidden || hand === taker);
    owners.set();
    return "";
  }
  hands.forEach((hand, seat) => empty(hand, pyramids[seat]));
  showHands((_, seat) => seat < pyramids.length);
  const folds = pyramids.some(isFaceDown) ? "A pyramid with a card face down has been marked as folded. " : "";
  const question = owners.ask(pyramids.length);
  return folds + (namesNow().length ? question : "");
});

form.elements.players.addEventListener("input", seatPlayers);
form.addEventListener("change", () => problem.replaceChildren());

addSeat.addEventListener("click", () => {
  const added = hands.find((hand) => hand.hidden);
  showHands((hand) => !hand.hidden || hand === added);
  owners.set();
  added.querySelector(".card-button").focus();
});

for (const removed of hands) {
  removed.querySelector("[data-remove]").addEventListener("click", () => {
    empty(removed);
    showHands((hand) => !hand.hidden && hand !== removed);
    askIfUnowned();
  });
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
    for (const hand of hands) empty(hand);
    for (const box of form.querySelectorAll("[type=checkbox]")) box.checked = false;
    form.querySelector("[data-clockwise]").hidden = true;
    form.elements.pot.value = "";
    forgetPicture();
    seatPlayers();
  }
  if (target.closest("#ruling :is([data-again], [data-edit])")) history.back();
});

addEventListener("popstate", show);
if (history.state?.ruling) show();
