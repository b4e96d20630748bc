// Cards in the browser are text, as the server writes them: "Th", or "T" where only the rank is known.

import { element } from "./elements.js";

export const RANKS = [..."A23456789TJQK"];
export const SUITS = [..."shcd"];

const RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split(" ");
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };

export const rankLabel = (card) => card[0].replace("T", "10");

/** The card as it is said aloud: ten of hearts. */
export function cardName([rank, suit]) {
  const name = RANK_NAMES[RANKS.indexOf(rank)];
  return suit ? `${name} of ${SUIT_NAMES[suit]}` : name;
}

/** The markup of the `card` macro. Null is a card that is unknown. */
export function cardElement(card, state = "") {
  if (!card) return element("span", { class: `card unknown ${state}`, role: "img", "aria-label": "unknown card" }, "?");
  const face = { "data-card": card, "data-suit": card[1] ?? "", role: "img", "aria-label": cardName(card) };
  return element("span", { class: `card ${state}`, ...face }, rankLabel(card));
}

export const slotElement = (text = "") => element("span", { class: "card slot" }, text);
