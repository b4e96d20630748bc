// Makes every `card_field` on the page open the picker. No card can stand twice in one form, and filling
// an empty field goes on to the next, so a whole hand takes one tap a card. A change fires "change".

import { pickCard } from "./card-picker.js";
import { cardElement, slotElement } from "./cards.js";

const inputOf = (field) => field.querySelector("input");

/** Shows `card` (or "" for none) in a field. `suggestions` are offered first when it is next opened. */
export function setCardField(field, card, { doubtful = false, suggestions = [] } = {}) {
  inputOf(field).value = card ?? "";
  field.dataset.suggestions = suggestions.join(" ");
  field.querySelector(".card").replaceWith(card ? cardElement(card, doubtful ? "doubtful" : "") : slotElement("+"));
}

/** What `setCardField` needs to show the same again. */
export const cardFieldState = (field) => ({
  card: inputOf(field).value,
  doubtful: Boolean(field.querySelector(".doubtful")),
  suggestions: field.dataset.suggestions?.split(" ").filter(Boolean) ?? [],
});

async function fill(field) {
  const fields = [...(field.closest("form") ?? document).querySelectorAll(".card-field")];
  const current = inputOf(field).value;
  const answer = await pickCard({
    title: field.dataset.label,
    current,
    used: fields.map((other) => inputOf(other).value),
    suggestions: cardFieldState(field).suggestions,
    actions: current ? { clear: "Clear" } : {},
  });
  if (!answer) return;
  setCardField(field, answer === "clear" ? "" : answer);
  field.querySelector("button").focus();
  inputOf(field).dispatchEvent(new Event("change", { bubbles: true }));
  const group = field.closest("[data-card-group]");
  const next = fields
    .slice(fields.indexOf(field) + 1)
    .find((other) => !inputOf(other).value && other.offsetParent && (!group || group.contains(other)));
  if (!current && next) await fill(next);
}

document.addEventListener("click", (event) => {
  const field = event.target.closest(".card-field button")?.parentElement;
  if (field) fill(field);
});
