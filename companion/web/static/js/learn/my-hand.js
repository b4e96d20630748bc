// "My hand": asks again whenever the form changes. The cards live in this page and nowhere else.

import { setCardField } from "../card-fields.js";
import { prose, toast } from "../messages.js";
import { onPicture, pictureForm } from "../picture.js";
import { askJson, send } from "../requests.js";
import { fitTableToDeal } from "./table-size.js";

const form = document.getElementById("my-hand");
const [reading, problem, summary, waiting, advice, during, nextHand] = [
  "reading", "problem", "summary", "waiting", "advice", "during", "next-hand",
].map((part) => form.querySelector(`[data-${part}]`));
const held = [...form.querySelectorAll(".held .card-field")];
const opponents = [...form.querySelectorAll(".hand")];
const TYPING_PAUSE_MS = 350;
const TABLE_CHECK_MS = 1500;
let latestQuestion = 0;
let typing = null;

const cardIn = (field) => field.querySelector("input").value;
const fieldsOf = (root) => [...root.querySelectorAll(".card-field")];
const all = (selector) => form.querySelectorAll(selector);
const table = () => advice.querySelector("[data-table]")?.dataset;

/** Shows as many cards and opponents as were chosen, and empties the rest. */
function fitFields() {
  const night = form.elements.night?.selectedOptions[0].dataset.deal;
  if (night) form.elements.deal.value = night;
  fitTableToDeal();
  const names = table() ? JSON.parse(table().opponents) : [];
  const seats = night ? (table()?.version ? names.length : opponents.length) : form.elements.players.value - 1;
  held.forEach((field, index) => (field.hidden = index >= form.elements.deal.value));
  opponents.forEach((hand, index) => {
    hand.hidden = index >= seats;
    hand.ariaLabel = hand.querySelector("[data-name]").textContent = names[index] ?? `Opponent ${index + 1}`;
  });
  for (const field of fieldsOf(form)) if (field.closest(".hand[hidden], .held > [hidden]")) setCardField(field, "");
  for (const part of all("[data-without-night]")) part.hidden = Boolean(night);
  for (const part of all("[data-without-bets]")) part.hidden = "knowsBets" in (table() ?? {});
}

/** The fields say which cards are face up. This keeps the order in which they came to be. */
function noteFlips() {
  const faceUp = [...all("[name=flipped]:checked, .hand .card-field input")].map((input) => input.value);
  const earlier = form.elements.order.value.split(" ").filter((card) => faceUp.includes(card));
  form.elements.order.value = [...new Set([...earlier, ...faceUp])].join(" ");
}

async function ask() {
  fitFields();
  noteFlips();
  const question = ++latestQuestion;
  const isWhole = held.every((field) => field.hidden || cardIn(field));
  let [html, failure] = ["", null];
  advice.ariaBusy = "true";
  try {
    if (isWhole) html = await (await send(location.pathname, new URLSearchParams(new FormData(form)))).text();
  } catch (error) {
    failure = error;
  }
  if (question !== latestQuestion) return;
  const complaint = failure?.message ?? "";
  // Nothing in the form is wrong, so no mending of it would ask again.
  if (failure && failure.status !== 400) toast(complaint, { "Send again": ask });
  else document.getElementById("toasts").replaceChildren();
  advice.ariaBusy = "false";
  problem.replaceChildren(...(complaint ? prose(complaint) : []));
  // After a slip, the advice stays in the form unseen: it holds which cards are flipped.
  advice.hidden = Boolean(complaint);
  if (!complaint) show(html);
  repeatBesideFields(complaint);
}

/** On a phone, the keyboard leaves little in view but the field that is being typed in. */
function repeatBesideFields(complaint) {
  for (const line of all("[data-beside-fields]")) {
    const said = line.closest("[data-without-bets]") && advice.querySelector("[data-bet-advice]")?.textContent;
    line.replaceChildren(...prose(complaint || said || ""));
    line.className = complaint ? "small notice bad" : "small";
  }
}

/** Asks again when the night's table has changed. That question carries no card. */
async function followTable() {
  const { versionAt, version } = table() ?? {};
  if (versionAt && !document.hidden) {
    const now = await askJson(versionAt).catch(() => null);
    if (!now || String(now.version) !== version || advice.hidden) await ask();
  }
  setTimeout(followTable, TABLE_CHECK_MS);
}

function show(html) {
  const [isFirst, focused, wasOpen] = [!advice.firstChild, document.activeElement.id, advice.querySelector("[open]")];
  advice.innerHTML = html;
  waiting.hidden = Boolean(html);
  during.hidden = !html;
  summary.textContent = advice.querySelector("[data-headline]")?.textContent ?? "";
  fitFields();
  if (!html) return;
  advice.querySelector("details").open = Boolean(wasOpen);
  document.getElementById(focused)?.focus({ preventScroll: true });
  if (isFirst && !reading.textContent) advice.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function clearHand() {
  for (const field of fieldsOf(form)) setCardField(field, "");
  for (const box of form.querySelectorAll("[data-folded]")) box.checked = false;
  form.elements.pot.value = form.elements.order.value = form.elements["to-call"].value = reading.textContent = "";
  show("");
}

function layFromPicture(cards) {
  const sure = cards.filter((seen) => seen.sure).length;
  if (sure > held.length) throw new Error(`That picture has ${sure} cards in it. Take one of your own cards alone.`);
  clearHand();
  if (sure > form.elements.deal.value) form.elements.deal.value = sure;
  const deal = Number(form.elements.deal.value);
  cards.slice(0, deal).forEach(({ card, sure, alternatives }, index) => {
    setCardField(held[index], card, { doubtful: !sure, suggestions: alternatives });
  });
  const found = cards.filter((seen) => seen.card).length;
  if (found < deal) reading.textContent = `${found} of ${deal} cards were read. Tap in the rest.`;
  else if (sure < deal) reading.textContent = "Check the cards marked with a question mark, and tap any that is wrong.";
}

// An opponent's cards come one at a time, so picking one must not open the next.
for (const field of opponents.flatMap(fieldsOf)) field.dataset.cardGroup = "";

onPicture(form.querySelector(".picture-input"), async (file) => {
  layFromPicture((await askJson(form.dataset.readAt, pictureForm(file))).cards);
  await ask();
});
form.addEventListener("change", ({ target }) => {
  if (target.type === "file") return;
  if (target.id === "who-deals") form.elements.dealer.value = target.value;
  if (target.name === "night" && table()) form.elements["hand-number"].value = "";
  if (held.every((field) => field.hidden || (cardIn(field) && !field.querySelector(".doubtful")))) reading.textContent = "";
  ask();
});
form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.inputMode) typing = setTimeout(ask, TYPING_PAUSE_MS);
});
advice.addEventListener("click", ({ target }) => {
  const bets = target.closest("[data-bets]")?.dataset.bets;
  if (bets === undefined) return;
  form.elements.bets.value = bets;
  ask();
});
form.addEventListener("submit", (event) => event.preventDefault());
nextHand.addEventListener("click", () => {
  const dealer = form.elements.dealer;
  dealer.value = (Number(dealer.value) + 1) % form.elements.players.value; // the button moves on (K11)
  clearHand();
  ask();
  held[0].querySelector("button").focus();
});
addEventListener("pageshow", fitFields);
fitFields();
followTable();
