// Fills a form's pyramids from a picture, and sees that a person confirms them, the doubtful cards first.

import { cardFieldState, setCardField } from "../card-fields.js";
import { pickCard } from "../card-picker.js";
import { onPicture, pictureForm } from "../picture.js";
import { askJson } from "../requests.js";

const FACE_DOWN = Array(6).fill(null);

const fieldsOf = (root) => [...root.querySelectorAll(".card-field")];
const cardIn = (field) => field.querySelector("input").value;
const isDoubtful = (field) => cardFieldState(field).doubtful;
const suggestionsFor = (field) => cardFieldState(field).suggestions;

/** A pyramid is six of {card, sure, alternatives}, with null for a card that lies face down. */
export function lay(hand, pyramid = FACE_DOWN) {
  hand.querySelector("[data-pictured]").value = pyramid.some(Boolean) ? "yes" : "";
  fieldsOf(hand).forEach((field, place) => {
    const { card, sure, alternatives } = pyramid[place] ?? {};
    setCardField(field, card, { doubtful: !sure, suggestions: alternatives });
  });
}

const hasCards = (hand) => fieldsOf(hand).some(cardIn);
const wasPictured = (hand) => hand.querySelector("[data-pictured]").value !== "";
const sureCards = (root) => fieldsOf(root).filter((field) => !isDoubtful(field)).map(cardIn).filter(Boolean);

/** Settles a hand's doubts from a close-up, which may show its neighbours too. Two cards tell another's apart. */
function layCloseUp(form, hand, pyramids) {
  const own = sureCards(hand);
  const others = sureCards(form).filter((card) => !own.includes(card));
  const shared = (pyramid, cards) => pyramid.filter((seen) => seen?.sure && cards.includes(seen.card)).length;
  const likeness = (pyramid) => shared(pyramid, own) - shared(pyramid, others);
  const pyramid = pyramids.reduce((best, other) => (likeness(other) > likeness(best) ? other : best));
  const fields = fieldsOf(hand);
  const differs = (field, place) => own.includes(cardIn(field)) && pyramid[place]?.sure && pyramid[place].card !== cardIn(field);
  const strangers = fields.filter((field, place) => differs(field, place) && !own.includes(pyramid[place].card));
  if (strangers.length > 1 || shared(pyramid, others) > 1) throw new Error("That is some other pyramid. Take just this one.");
  fields.forEach((field, place) => {
    const { card, sure, alternatives } = pyramid[place] ?? {};
    if (differs(field, place)) setCardField(field, cardIn(field), { doubtful: true, suggestions: [card] });
    else if (card && !own.includes(cardIn(field))) setCardField(field, card, { doubtful: !sure, suggestions: alternatives });
  });
  if (fields.some((field) => isDoubtful(field) || !cardIn(field))) return "Still in doubt: tap the card, or try again.";
}

/** Puts the owner's name in the picker's heading, and in what a screen reader says of each card. */
export function nameOwner(hand, name) {
  for (const field of fieldsOf(hand)) {
    field.dataset.label = field.dataset.label.replace(/.*,/, () => `${name},`);
    field.querySelector(".visually-hidden").textContent = `${field.dataset.label}:`;
  }
}

/**
 * Wires up `form`, or the part of one that has the cards. `place(pyramids)` lays a picture's pyramids in the form's hands, and returns a word of advice, or "".
 * Returns a function that forgets the picture.
 */
export function enterCards(form, place) {
  const [note, check, submit, confirming] = ["reading", "check-cards", "submit-cards", "confirming"].map((part) =>
    form.querySelector(`[data-${part}]`),
  );
  const reading = form.querySelector("[name=reading]"); // What was said of the picture, if there was one.
  const closeUps = form.querySelectorAll(".close-up");
  const changed = () => form.dispatchEvent(new Event("change", { bubbles: true }));
  const inPlay = () => fieldsOf(form).filter((field) => !field.closest(".hand").querySelector("[data-folded]:checked"));
  // After a picture, a gap in a pyramid is a card that could not be read.
  const isUnread = (field) => reading.value && !cardIn(field) && [hasCards, wasPictured].some((test) => test(field.closest(".hand")));
  const toCheck = () => inPlay().filter((field) => isDoubtful(field) || isUnread(field));

  function update() {
    const doubts = toCheck();
    const count = doubts.length;
    for (const closeUp of closeUps) closeUp.hidden = !doubts.some((field) => closeUp.closest(".hand").contains(field));
    if (note.textContent !== reading.value) note.textContent = reading.value;
    confirming.hidden = !reading.value;
    check.textContent = `Check ${count} doubtful card${count === 1 ? "" : "s"}`;
    check.hidden = count === 0;
    submit.hidden = submit.disabled = count > 0;
  }

  async function checkDoubtfulCards() {
    for (const field of toCheck()) {
      const current = cardIn(field);
      const card = await pickCard({
        title: `${field.dataset.label}: which card?`,
        current,
        used: fieldsOf(form).filter((other) => !isDoubtful(other)).map(cardIn),
        suggestions: [...new Set([current, ...suggestionsFor(field)])].filter(Boolean),
      });
      if (!card) break;
      // A guess elsewhere gives way to what the person has just seen.
      for (const other of fieldsOf(form)) if (cardIn(other) === card) setCardField(other, "");
      setCardField(field, card);
      changed();
    }
    (check.hidden ? submit : check).focus({ preventScroll: true });
  }

  /** Two close-ups are read apart, so both may claim one card. Then neither is to be believed. */
  function doubtRepeats() {
    const cards = fieldsOf(form).map(cardIn);
    for (const field of fieldsOf(form)) {
      const card = cardIn(field);
      if (card && cards.indexOf(card) !== cards.lastIndexOf(card)) {
        setCardField(field, card, { doubtful: true, suggestions: suggestionsFor(field) });
      }
    }
  }

  onPicture(form.querySelector(".picture-input"), async (file) => {
    const { pyramids, advice } = await askJson(form.dataset.readAt, pictureForm(file));
    reading.value = [place(pyramids), "Compare the cards with the table, and tap any that is wrong.", ...advice].join(" ");
    doubtRepeats();
    changed();
  });
  for (const closeUp of closeUps) {
    onPicture(closeUp, async (file) => {
      const { pyramids } = await askJson(form.dataset.readAt, pictureForm(file));
      const doubt = layCloseUp(form, closeUp.closest(".hand"), pyramids);
      doubtRepeats();
      changed();
      if (doubt) throw new Error(doubt);
      (check.hidden ? submit : check).focus({ preventScroll: true });
    });
  }
  check.addEventListener("click", checkDoubtfulCards);
  form.addEventListener("change", update);
  update();

  return () => {
    reading.value = "";
    changed();
  };
}

/** The hand that a close-up belongs in: the one that it shows again, or else the first with no cards. */
export function handFor(pyramid, hands) {
  const cards = pyramid.map((sighting) => sighting?.card).filter(Boolean);
  const showsAgain = (hand) => fieldsOf(hand).filter((field) => cards.includes(cardIn(field))).length >= 4;
  const hand = hands.find(showsAgain) ?? hands.find((other) => !hasCards(other));
  if (!hand) throw new Error("Every pyramid has its cards already. Tap a card to change it.");
  return hand;
}

export const isFaceDown = (pyramid) => pyramid.includes(null);
