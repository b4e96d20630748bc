// Giving the cards. A tap on a rank fills the marked slot at once, and the address keeps up.

import { RANKS, cardElement, slotElement } from "../cards.js";
import { chosenRules } from "../patience/rules.js";
import { onPicture } from "../picture.js";
import { attempt, swap } from "../swap.js";

const GAP = "_";

let entry, form, cards, marked; // Each of `cards` is {text, isDoubtful}, or null.

const slotAt = (at) => document.getElementById(`card-${at}`);
const stockStart = () => Number(entry.dataset.stockStart);
const left = (rank) => entry.dataset.copies - cards.filter((card, at) => at !== marked && card?.text[0] === rank).length;

export function setUpEntry() {
  entry = document.getElementById("entry");
  if (!entry) return;
  form = document.getElementById("solve");
  const [words, doubtful] = [form.deck, form.check].map(({ value }) => value.split(" "));
  cards = Array.from(entry.querySelectorAll("[data-at]"), (_, at) =>
    words[at] && words[at] !== GAP ? { text: words[at], isDoubtful: doubtful.includes(`${at}`) } : null,
  );
  marked = cards.indexOf(null);
  for (const [id, address] of [["stock-picture", "stock"], ["table-picture", "table"]]) {
    const input = document.getElementById(id);
    if (input) onPicture(input, (files, offered) => sendPictures(`/patience/solve/${address}`, [files].flat(), offered));
  }
  draw();
}

/** `offered` is the fields of an offer that the player took: other rules, which fit the picture. */
async function sendPictures(address, files, offered = {}) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(offered)) body.set(name, value);
  // A file picker does not keep the order in which screenshots were taken, but their names count up.
  for (const file of files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) body.append("picture", file);
  await swap(address, body);
  (entry.querySelector("[data-announce]") ?? slotAt(marked))?.scrollIntoView({ block: "center" });
}

function draw() {
  cards.forEach((card, at) => {
    const slot = slotAt(at);
    slot.lastElementChild.replaceWith(card ? cardElement(card.text, card.isDoubtful ? "doubtful" : "") : slotElement());
    if (at === marked) slot.setAttribute("aria-current", "true");
    else slot.removeAttribute("aria-current");
  });
  for (const key of entry.querySelectorAll("[data-rank]")) key.disabled = marked < 0 || left(key.dataset.rank) < 1;
  for (const key of entry.querySelectorAll('[data-edit="insert"], [data-edit="remove"]')) key.disabled = marked < stockStart();
  form.deck.value = cards.map((card) => card?.text ?? GAP).join(" ").replace(/[ _]+$/, "");
  form.check.value = cards.flatMap((card, at) => (card?.isDoubtful ? at : [])).join(" ");
  document.getElementById("to-check").hidden = !form.check.value;
  document.getElementById("stock-picture")?.classList.toggle("wanted", cards.slice(0, stockStart()).every(Boolean));
  keepInAddress();
}

const fields = () => [...new FormData(form)].filter(([, value]) => value);
/** A mistyped number is left out of an address, which would otherwise show an error in place of the cards. */
const validFields = () => fields().filter(([name]) => !form.elements[name].validity?.patternMismatch);
const keepInAddress = () => history.replaceState(null, "", `/patience/solve?${new URLSearchParams(validFields())}`);

function give(rank) {
  if (marked < 0 || left(rank) < 1) return;
  const wasGap = !cards[marked];
  cards[marked] = { text: cards[marked]?.text[0] === rank ? cards[marked].text : rank };
  const next = cards.indexOf(null, marked);
  marked = next < 0 ? cards.indexOf(null) : next;
  if (wasGap && marked >= 0 && marked === cards.lastIndexOf(null)) fillLastCard();
}

function fillLastCard() {
  const ranks = RANKS.filter((rank) => left(rank) > 0);
  if (ranks.length !== 1) return;
  cards[marked] = { text: ranks[0] };
  marked = -1;
}

const EDITS = {
  back() {
    if (!cards[marked]) marked = marked < 0 ? cards.length - 1 : Math.max(marked - 1, 0);
    cards[marked] = null;
  },
  insert() {
    const gap = cards.indexOf(null, marked);
    cards.splice(gap < 0 ? cards.length - 1 : gap, 1);
    cards.splice(marked, 0, null);
  },
  remove() {
    cards.splice(marked, 1);
    cards.push(null);
  },
  reverse() {
    const end = Math.max(cards.findLastIndex(Boolean) + 1, stockStart());
    cards.splice(stockStart(), end - stockStart(), ...cards.slice(stockStart(), end).reverse());
  },
};

function change(edit) {
  edit();
  draw();
  (slotAt(marked) ?? document.getElementById("go")).scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const { at, rank, edit } = target.closest("#entry button")?.dataset ?? {};
  if (at) change(() => (marked = Number(at)));
  else if (rank) change(() => give(rank));
  else if (edit) change(EDITS[edit]);
});

document.addEventListener("keydown", (event) => {
  if (!entry || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const rank = event.key.toUpperCase().replace(/^0$/, "T");
  if (RANKS.includes(rank)) change(() => give(rank));
  else if (event.key === "Backspace") change(EDITS.back);
});

async function changeRules(chooser) {
  const query = new URLSearchParams({ ...Object.fromEntries(validFields()), ...chosenRules() });
  await attempt(`/patience/solve?${query}`, undefined, { refusal: document.getElementById("rules-refusal") });
  if (chooser.isConnected) chooser.reset(); // They were not taken, so it shows the rules that still hold.
}

document.addEventListener("change", ({ target }) => {
  if (target.closest("#solve")) keepInAddress();
  else if (target.closest("#rules")) changeRules(target.form);
});

document.addEventListener("submit", (event) => {
  const sent = event.target;
  if (!sent.matches('#entry form[method="post"]')) return;
  event.preventDefault();
  const body = new URLSearchParams([...(sent === form ? [] : fields()), ...new FormData(sent)]);
  attempt(sent.action, body, { leaves: true, refusal: sent.querySelector("[data-refusal]") });
});
