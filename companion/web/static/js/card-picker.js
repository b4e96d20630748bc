// A sheet with the whole pack on it, so that setting a card is two taps: its place, then the card.

import { RANKS, SUITS, cardElement, cardName, rankLabel } from "./cards.js";
import { element } from "./elements.js";

/**
 * Asks for a card. Resolves to its text, to the value of one of `actions`, or to null if dismissed.
 *
 * title: the question. current: the card that is there now. used: cards that cannot be picked.
 * suggestions: cards to offer first. ranksOnly: offer 13 ranks. actions: more answers, as {value: label}.
 */
export function pickCard({ title = "Which card?", current, used = [], suggestions = [], ranksOnly, actions = {} } = {}) {
  const taken = new Set(used);
  taken.delete(current);
  const key = (card) =>
    element(
      "button",
      {
        class: "picker-key",
        value: card,
        "data-suit": card[1] ?? "",
        "aria-label": cardName(card),
        "aria-current": card === current && "true",
        disabled: taken.has(card),
      },
      rankLabel(card),
    );
  const suit = (letter) => element("div", { class: "picker-keys" }, ...RANKS.map((rank) => key(rank + letter)));
  const likely = suggestions.filter((card) => !taken.has(card)).slice(0, 4);
  const answers = [
    ...likely.map((card) => element("button", { class: "card-button", value: card }, cardElement(card))),
    ...Object.entries(actions).map(([value, label]) => element("button", { class: "button small", value }, label)),
  ];
  const dialog = element(
    "dialog",
    { class: `sheet picker cards-small ${ranksOnly ? "ranks-only" : ""}`, "aria-label": title },
    heading(title),
    element("div", { class: "cluster", hidden: !answers.length }, ...answers),
    element("div", { class: "picker-suits" }, ...(ranksOnly ? [""] : SUITS).map(suit)),
    element("p", { class: "picker-tip muted small" }, `Or type it: ${ranksOnly ? "9, T, Q" : "9c, Th, Qs"}.`),
  );
  answerByTyping(dialog);
  return ask(dialog);
}

/** Asks for a whole number. Resolves to its text, or to null if dismissed. */
export function pickNumber({ title, least, most }) {
  const key = (_, at) => element("button", { class: "picker-key", value: least + at, "data-suit": "" }, `${least + at}`);
  return ask(
    element(
      "dialog",
      { class: "sheet picker", "aria-label": title },
      heading(title),
      element("div", { class: "picker-keys" }, ...Array.from({ length: most - least + 1 }, key)),
    ),
  );
}

const heading = (title) =>
  element("div", { class: "spread" }, element("h2", {}, title), element("button", { class: "button quiet" }, "Close"));

function ask(dialog) {
  dialog.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button) dialog.close(button.value);
    else if (event.clientY < dialog.getBoundingClientRect().top) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue || null);
    });
  });
}

function answerByTyping(dialog) {
  const keys = [...dialog.querySelectorAll(".picker-key:enabled")];
  let rank = "";
  dialog.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key.length !== 1) return;
    const letter = event.key.toUpperCase().replace("0", "T");
    if (RANKS.includes(letter)) rank = letter;
    const typed = RANKS.includes(letter) ? rank : rank + letter.toLowerCase();
    for (const key of keys) key.classList.toggle("typed", key.value[0] === rank);
    if (keys.some((key) => key.value === typed)) dialog.close(typed);
  });
}
