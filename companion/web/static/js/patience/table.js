// Taps on the board and on the follower's questions, for the game pages and the live page alike.
// Whether a move is legal or a correction possible is for the server to say.

import { pickCard, pickNumber } from "../card-picker.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import "./why-not.js";

const KEYS = { h: "ask", n: "follow", u: "undo", ArrowLeft: "back", ArrowRight: "forward" };

const board = () => document.querySelector(".board");
const moveButtons = () => [...document.querySelectorAll("button[form=taps][name=move]")];
const words = (text) => text?.split(" ").filter(Boolean) ?? [];

let page;

/** `send(address, body)` posts an action and shows what comes of it. Taps are dropped while `isBusy()`. */
export function listenForTaps({ send, isBusy }) {
  page = { send, isBusy };
  ignoreDoubleTaps("[form=taps], [data-place], [data-turn], [data-tell], [data-number], .picker button");
  addEventListener("keydown", ignoreHeldKey, { capture: true });
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
}

/** A function that posts about the game as it is shown now, even if it has moved on by the time it is called. */
function aboutThisMoment() {
  const form = document.getElementById("taps");
  const shown = [...new FormData(form)];
  return (action, fields) =>
    page.send(`${form.dataset.address}/${action}`, new URLSearchParams([...shown, ...Object.entries(fields)]));
}

function onClick(event) {
  const button = event.target.closest("[data-place], [data-turn], [data-tell], [data-number]");
  if (!button || !document.getElementById("taps")) return;
  event.preventDefault();
  if (page.isBusy() || document.querySelector("dialog[open]")) return;
  const post = aboutThisMoment();
  if (button.matches("[data-tell]")) tellDraw(button, post);
  else if (button.matches("[data-number]")) tellNumber(button, post);
  else if (button.matches("[data-turn]")) turnStock(post);
  else if (board().dataset.taps === "play") play(button, post);
  else correct(button, post);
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
  const { card: current, suit } = spot?.querySelector(".card").dataset ?? {};
  const moves = moveButtons().filter((move) => words(move.dataset.places).includes(place));
  const actions = Object.fromEntries(moves.map((move) => [`play ${move.value}`, move.dataset.words]));
  if (!spot || spot.querySelector(".exposed")) actions.empty = "No card is there";
  // Suits never matter, and 13 large keys are quicker than 52.
  const options = { title: question ?? name, current, suggestions: words(suggestions), ranksOnly: !suit, actions };
  const answer = await pickCard(options);
  if (answer?.startsWith("play ")) post("play", { move: answer.slice("play ".length) });
  else if (answer) post("correct", { place, card: answer });
}

async function tellDraw(button, post) {
  const options = { used: words(board().dataset.spent), ranksOnly: true, actions: { empty: "The stock is empty" } };
  const answer = await pickCard({ title: button.dataset.tell, ...options });
  if (answer === "empty") post("count", { number: 0 });
  else if (answer) post("play", { move: `draw ${answer}` });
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
