// Giving the cards. A tap on a rank fills the marked slot at once, and the address keeps up.

import { RANKS, cardElement, slotElement } from "../cards.js";
import { toast } from "../messages.js";
import { onPicture } from "../picture.js";
import { askPage } from "../requests.js";
import { chosenRules } from "../rules-fields.js";
import { attempt, swap } from "../swap.js";

const [GAP, GONE] = ["_", "--"];

// `cards` is the table, the stock and then each waste, as in the core's DealEntry. Each is {text, isDoubtful}, or null.
let entry, form, cards, marked, tableSize, stockSize, judgedTable;

const slotAt = (at) => document.getElementById(`card-${at}`);
const left = (rank) => entry.dataset.copies - cards.filter((card, at) => at !== marked && card?.text[0] === rank).length;
const written = (some) => some.map((card) => card?.text ?? GAP).join(" ").replace(/[ _]+$/, "");
const wasteStart = () => tableSize + stockSize;
/** Where the pile of a slot beyond the table starts, and how many of its slots are in use. */
const startOf = (at) => at - ((at - tableSize) % stockSize);
const lengthOf = (start) => cards.slice(start, start + stockSize).findLastIndex(Boolean) + 1;
const room = () => stockSize - cards.slice(tableSize).filter(Boolean).length;
const isBegun = () => cards.slice(wasteStart()).some(Boolean) || cards.some((card) => card?.text === GONE);

/** The stock shows a slot for each card that it can still hold, and a waste one more than it has. */
function shows(at) {
  if (at < tableSize || at === marked) return true;
  const start = startOf(at);
  return at < start + lengthOf(start) + (start === tableSize ? room() : Math.min(room(), 1));
}

/** The next slot to fill. Only a tap leads into a waste. */
function nextGap(from) {
  const isNext = (card, at) => !card && shows(at) && (at < wasteStart() || startOf(at) === startOf(from));
  const later = cards.findIndex((card, at) => at >= from && isNext(card, at));
  return later < 0 ? cards.findIndex(isNext) : later;
}

export function setUpEntry() {
  entry = document.getElementById("entry");
  if (!entry) return;
  form = document.getElementById("solve");
  [tableSize, stockSize] = [Number(entry.dataset.tableSize), Number(entry.dataset.stockSize)];
  const [deck, waste, doubtful] = [form.deck, form.waste, form.check].map(({ value }) => value.split(" "));
  cards = Array.from(entry.querySelectorAll("[data-at]"), (_, at) => {
    const text = at < wasteStart() ? deck[at] : waste[at - wasteStart()];
    return text && text !== GAP ? { text, isDoubtful: doubtful.includes(`${at}`) } : null;
  });
  marked = -1;
  marked = nextGap(0);
  judgedTable = tableText();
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
  (entry.querySelector("#on-sight:not([hidden])") ?? entry.querySelector("[data-announce]") ?? slotAt(marked))?.scrollIntoView({ block: "center" });
}

function faceOf(card, isBlamed) {
  if (!card || card.text === GONE) return slotElement(card ? "–" : "");
  return cardElement(card.text, card.isDoubtful ? "doubtful" : isBlamed ? "hinted" : "");
}

function draw() {
  const verdict = document.getElementById("on-sight");
  const blamed = judgedTable === tableText() ? verdict.dataset.blamed.split(" ") : [];
  cards.forEach((card, at) => {
    const slot = slotAt(at);
    slot.lastElementChild.replaceWith(faceOf(card, blamed.includes(`${at}`)));
    slot.hidden = !shows(at);
    if (at === marked) slot.setAttribute("aria-current", "true");
    else slot.removeAttribute("aria-current");
  });
  for (const key of entry.querySelectorAll("[data-rank]")) key.disabled = marked < 0 || left(key.dataset.rank) < 1;
  const edit = (name) => entry.querySelector(`[data-edit="${name}"]`) ?? {};
  edit("remove").disabled = marked < 0;
  edit("insert").disabled = marked < tableSize;
  edit("exchange").hidden = lengthOf(tableSize) !== 1 || lengthOf(wasteStart()) !== 1;
  form.deck.value = written(cards.slice(0, wasteStart()));
  form.waste.value = written(cards.slice(wasteStart()));
  form.check.value = cards.flatMap((card, at) => (card?.isDoubtful ? at : [])).join(" ");
  const [top, under] = cards.slice(wasteStart()).map((card) => RANKS.indexOf(card?.text[0]) + 1);
  const optional = { "to-check": form.check.value, "is-fresh": top && under && top + under === 13, "which-pass": isBegun() || form.pass?.value };
  for (const [id, applies] of Object.entries(optional)) document.getElementById(id)?.toggleAttribute("hidden", !applies);
  document.getElementById("stock-picture")?.classList.toggle("wanted", cards.slice(0, tableSize).every(Boolean));
  keepInAddress();
  if (judgedTable !== tableText()) judgeTable();
}

const tableText = () => JSON.stringify(cards.slice(0, tableSize));

/** A pyramid that is lost on sight says so at once, which saves giving the stock. */
async function judgeTable() {
  const asked = (judgedTable = tableText());
  const verdict = document.getElementById("on-sight");
  verdict.hidden = true;
  verdict.dataset.blamed = "";
  if (!cards.slice(0, tableSize).every(Boolean)) return;
  const page = await askPage(location.href).catch(() => null); // Solve gives the same verdict.
  if (!page || !verdict.isConnected || asked !== tableText()) return;
  verdict.replaceWith(new DOMParser().parseFromString(page.html, "text/html").getElementById("on-sight"));
  draw();
  if (!document.getElementById("on-sight").hidden) toast("This pyramid cannot be won. The reason is under the cards.");
}

const fields = () => [...new FormData(form)].filter(([, value]) => value);
/** A mistyped number is left out of an address, which would otherwise show an error in place of the cards. */
const validFields = () => fields().filter(([name]) => !form.elements[name].validity?.patternMismatch);

function keepInAddress() {
  history.replaceState(null, "", `/patience/solve?${new URLSearchParams(validFields())}`);
  document.getElementById("other-app").search = location.search;
}

function give(rank) {
  if (marked < 0 || left(rank) < 1) return;
  const [at, wasGap] = [marked, !cards[marked]];
  cards[at] = { text: cards[at]?.text[0] === rank ? cards[at].text : rank };
  marked = -1;
  marked = nextGap(at);
  if (wasGap && !isBegun()) fillLastCard();
}

/** Not a king, which may have been removed. */
function fillLastCard() {
  const ranks = RANKS.filter((rank) => left(rank) > 0);
  if (marked < 0 || ranks.length !== 1 || left(ranks[0]) !== 1 || ranks[0] === "K") return;
  cards[marked] = { text: ranks[0], isDoubtful: true };
  marked = -1;
}

const EDITS = {
  back() {
    if (!cards[marked]) marked = Math.max(cards.findLastIndex((card, at) => card && (marked < 0 || at < marked)), 0);
    cards[marked] = null;
  },
  insert() {
    const end = startOf(marked) + stockSize - 1;
    const gap = cards.indexOf(null, marked);
    cards.splice(gap < 0 ? end : Math.min(gap, end), 1);
    cards.splice(marked, 0, null);
  },
  remove() {
    if (marked < tableSize) {
      cards[marked] = { text: GONE };
      marked = nextGap(marked);
    } else {
      cards.splice(startOf(marked) + stockSize, 0, null);
      cards.splice(marked, 1);
    }
  },
  reverse() {
    const start = marked < wasteStart() ? tableSize : startOf(marked);
    cards.splice(start, lengthOf(start), ...cards.slice(start, start + lengthOf(start)).reverse());
  },
  exchange() {
    [cards[tableSize], cards[wasteStart()]] = [{ text: cards[wasteStart()].text }, { text: cards[tableSize].text }];
  },
};

/** The keypad lies between the table and the stock, so it and the marked card show together. */
function change(edit) {
  edit();
  draw();
  const wanted = marked < 0 ? [document.getElementById("go")] : [entry.querySelector(".keypad"), slotAt(marked)];
  for (const each of wanted) each.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const { at, rank, edit, rules } = target.closest("#entry button")?.dataset ?? {};
  if (at) change(() => (marked = Number(at)));
  else if (rank) change(() => give(rank));
  else if (edit) change(EDITS[edit]);
  else if (rules) changeRules({ rules });
});

document.addEventListener("keydown", (event) => {
  if (!entry || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const rank = event.key.toUpperCase().replace(/^0$/, "T");
  if (RANKS.includes(rank)) change(() => give(rank));
  else if (event.key === "Backspace") change(EDITS.back);
});

async function changeRules(rules) {
  const chooser = document.getElementById("rules");
  const query = new URLSearchParams({ ...Object.fromEntries(validFields()), ...rules });
  await attempt(`/patience/solve?${query}`, undefined, { refusal: document.getElementById("rules-refusal") });
  if (chooser.isConnected) chooser.reset(); // They were not taken, so it shows the rules that still hold.
}

document.addEventListener("change", ({ target }) => {
  if (target.closest("#solve")) keepInAddress();
  // Another game starts without the last one's house rules.
  else if (target.closest("#rules")) changeRules(target.name === "rules" ? { rules: target.value } : chosenRules());
});

document.addEventListener("submit", async (event) => {
  const sent = event.target;
  if (!sent.matches('#entry form[method="post"]')) return;
  event.preventDefault();
  const body = new URLSearchParams([...(sent === form ? [] : fields()), ...new FormData(sent)]);
  await attempt(sent.action, body, { leaves: true, refusal: sent.querySelector("[data-refusal]") });
  if (!sent.isConnected) document.querySelector("#on-sight:not([hidden])")?.scrollIntoView({ block: "center" });
});
