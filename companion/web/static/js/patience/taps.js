// Taps on the cards and on the follower's questions, with real cards and on the screen alike.
// Whether a move is legal or a correction possible is for the server to say.

import { pickCard, pickNumber } from "../card-picker.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { prose } from "../messages.js";
import { askJson } from "../requests.js";
import { attempt, isBusy } from "../swap.js";

const KEYS = { h: "ask", n: "follow", u: "undo", ArrowLeft: "back", ArrowRight: "forward" };
const TAPPED = "[data-place], [data-turn], [data-tell], [data-number], [data-why-not]";

const board = () => document.querySelector(".board");
const moveButtons = () => [...document.querySelectorAll("button[form=taps][name=move]")];
const words = (text) => text?.split(" ").filter(Boolean) ?? [];
let drawsOwed = 0; // On the screen, quick taps on Draw all count.

ignoreDoubleTaps(`:is([form=taps], ${TAPPED}, .picker button):not([data-repeats])`);
addEventListener("keydown", ignoreHeldKey, { capture: true });
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
document.addEventListener("swapped", ({ detail: address }) => setTimeout(() => goOn(address)));

/** As soon as the page takes taps again. A move that uncovers an unknown card is followed by the question. */
function goOn(address) {
  const draw = document.querySelector("#draw[data-repeats]");
  if (drawsOwed && draw) {
    drawsOwed--;
    draw.click();
  } else {
    drawsOwed = 0;
    if (/\/(play|correct)$/.test(address)) document.querySelector("#tell[data-at-once]")?.click();
  }
}

/** A function that posts about the game as it is shown now, even if it has moved on by the time it is called. */
function aboutThisMoment() {
  const form = document.getElementById("taps");
  const shown = [...new FormData(form)];
  return (action, fields, send = attempt) =>
    send(`${form.dataset.address}/${action}`, new URLSearchParams([...shown, ...Object.entries(fields)]));
}

function onClick(event) {
  if (isBusy() && event.target.closest("[data-repeats]")) drawsOwed++;
  const button = event.target.closest(TAPPED);
  if (!button || !document.getElementById("taps")) return;
  event.preventDefault();
  if (isBusy() || document.querySelector("dialog[open]")) return;
  const post = aboutThisMoment();
  const isStock = button.dataset.place === "stock" && document.querySelector("[data-turn]");
  if (button.matches("[data-tell]")) tellDraw(button, post);
  else if (button.matches("[data-number]")) tellNumber(button, post);
  else if (button.matches("[data-why-not]")) whyNot(button, post);
  else if (button.matches("[data-turn]") || isStock) turnStock(post);
  else if (board().dataset.taps === "play") play(button, post);
  else if (board().dataset.taps === "correct") correct(button, post);
}

/** A key that is held down presses its button only once. */
function ignoreHeldKey(event) {
  if (!event.repeat || /^(Arrow|Page|Tab)/.test(event.key) || event.target.closest("input, textarea, select")) return;
  if (event.key === "Enter") event.preventDefault();
  event.stopImmediatePropagation();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "d" && moveButtons().length) turnStock(aboutThisMoment());
  else document.getElementById(KEYS[key])?.click();
}

function select(button, selected) {
  button.setAttribute("aria-pressed", selected);
  button.querySelector(".card").classList.toggle("selected", selected);
}

/** On the screen, a king goes at one tap and a pair at two. */
function play(button, post) {
  const { place } = button.dataset;
  const first = board().querySelector("[aria-pressed=true]");
  if (first) select(first, false);
  if (first === button) return;
  if (moveButtons().some((move) => move.dataset.places === place)) post("play", { places: place });
  else if (first) post("play", { places: `${first.dataset.place} ${place}` });
  else select(button, true);
}

/** At a real table, a tap on a place offers its moves, and the chance to say what really lies there. */
async function correct(button, post) {
  const { place, question } = button.dataset;
  const spot = document.getElementById(`place-${place}`);
  const { name = "Which card is it?", suggestions } = spot?.dataset ?? {};
  const current = spot?.querySelector(".card").dataset.card?.[0];
  const moves = moveButtons().filter((move) => words(move.dataset.places).includes(place));
  const actions = Object.fromEntries(moves.map((move) => [`play ${move.value}`, move.dataset.words]));
  if (!spot || spot.querySelector(".exposed")) actions.empty = "No card is there";
  // Suits never matter, and 13 large keys are quicker than 52.
  const options = { title: question ?? name, current, suggestions: words(suggestions), ranksOnly: true, actions };
  const card = question ? (document.querySelector(`.tappable[data-place="${place}"]`) ?? spot ?? button) : button;
  const answer = await besideTheSheet(card, pickCard(options));
  if (answer?.startsWith("play ")) post("play", { move: answer.slice("play ".length) });
  else if (answer) post("correct", { place, card: answer });
}

/** Lights the card that a sheet asks about, and scrolls it clear of that sheet, until the `answer` comes. */
async function besideTheSheet(card, answer) {
  const [was, sheet] = [scrollY, document.querySelector("dialog[open]").getBoundingClientRect()];
  card.classList.add("asked-about");
  if (sheet.bottom >= innerHeight - 1) scrollBy(0, Math.max(0, card.getBoundingClientRect().bottom + 8 - sheet.top));
  await answer;
  card.classList.remove("asked-about");
  scrollTo(0, was);
  return answer;
}

async function tellDraw(button, post) {
  const answer = await pickCard({ title: button.dataset.tell, used: words(board().dataset.spent), ranksOnly: true });
  if (answer) post("play", { move: `draw ${answer}` });
}

async function whyNot(button, post) {
  const because = document.getElementById("because");
  for (const each of button.parentElement.children) each.setAttribute("aria-pressed", each === button);
  because.replaceChildren("Thinking…");
  const { reason, message } = await post("why-not", { move: button.dataset.whyNot }, askJson).catch((error) => error);
  if (!button.matches("[aria-pressed=true]")) return;
  because.replaceChildren(...prose(reason ?? message));
  because.scrollIntoView({ block: "nearest" });
}

async function tellNumber(button, post) {
  const { number: action, question: title, least, most } = button.dataset;
  const number = await pickNumber({ title, least: Number(least), most: Number(most) });
  if (number !== null) post(action, { number });
}

/** If the rules allow neither a draw nor a redeal, asking for one gets their reason. */
function turnStock(post) {
  const [draw, redeal] = ["draw", "redeal"].map((text) => moveButtons().find((move) => move.value === text));
  if (draw ?? redeal) (draw ?? redeal).click();
  else if (board().dataset.taps === "play") post("play", { move: "draw" });
  else document.getElementById("count")?.click();
}
