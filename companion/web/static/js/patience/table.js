// Taps on the board. Whether a move is legal is for the server to say.

import { pickCard } from "../card-picker.js";
import { attempt, isBusy } from "../swap.js";

const KEYS = { h: "ask", n: "follow", u: "undo", ArrowLeft: "back", ArrowRight: "forward" };

const board = () => document.querySelector(".board");
const moveButtons = () => [...document.querySelectorAll("button[name=move]")];
const words = (text) => text?.split(" ").filter(Boolean) ?? [];

function post(action, fields) {
  const form = document.getElementById("taps");
  const body = new URLSearchParams([...new FormData(form), ...Object.entries(fields)]);
  return attempt(`${form.dataset.address}/${action}`, body);
}

function select(button, selected) {
  button.ariaPressed = selected;
  button.querySelector(".card").classList.toggle("selected", selected);
}

/** On the screen, a king goes at one tap and a pair at two. */
function play(button) {
  const { place } = button.dataset;
  const first = board().querySelector("[aria-pressed=true]");
  if (first) select(first, false);
  if (first === button) return;
  if (moveButtons().some((move) => move.dataset.places === place)) post("play", { places: place });
  else if (first) post("play", { places: `${first.dataset.place} ${place}` });
  else select(button, true);
}

/** At a real table, a tap on a card offers its moves and the chance to say that it is another card. */
async function correct(button) {
  const { place, name, suggestions } = button.dataset;
  const moves = moveButtons().filter((move) => words(move.dataset.places).includes(place));
  const actions = Object.fromEntries(moves.map((move) => [`play ${move.value}`, move.dataset.words]));
  if (location.pathname.includes("/pictures/") && button.querySelector(".exposed")) actions.empty = "No card is there";
  const { card: current, suit } = button.querySelector(".card").dataset;
  const ranksOnly = suit === "";
  const answer = await pickCard({ title: name, current, suggestions: words(suggestions), ranksOnly, actions });
  if (answer?.startsWith("play ")) post("play", { move: answer.slice("play ".length) });
  else if (answer) post("correct", { place, card: answer });
}

/** Asks for a card that has just come into view. Suits never matter, and 13 large keys are quicker than 52. */
async function tell(button) {
  const { tell: verb, question, none: pile } = button.dataset;
  const answer = await pickCard({
    title: question,
    used: words(board().dataset.spent),
    ranksOnly: true,
    actions: pile ? { empty: `The ${pile} is empty` } : {},
  });
  if (answer) post("play", { move: `${answer === "empty" ? pile : verb} ${answer}` });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-place], [data-turn], [data-tell]");
  if (!button) return;
  event.preventDefault();
  if (isBusy()) return;
  if (button.matches("[data-tell]")) tell(button);
  else if (button.matches("[data-turn]")) turnStock();
  else if (board().dataset.taps === "play") play(button);
  else correct(button);
});

/** If the rules allow neither a draw nor a redeal, asking for one gets their reason. */
function turnStock() {
  const [draw, redeal] = ["draw", "redeal"].map((text) => moveButtons().find((move) => move.value === text));
  if (draw ?? redeal) (draw ?? redeal).click();
  else post("play", { move: "draw" });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "d" && moveButtons().length) turnStock();
  else document.getElementById(KEYS[key])?.click();
});

// A move that uncovers an unknown card is followed at once by the question.
let asked = document.getElementById("tell")?.dataset.tell;
document.addEventListener("swapped", () => {
  const question = document.getElementById("tell");
  if (question && question.dataset.tell !== asked && board().dataset.taps === "correct") tell(question);
  asked = question?.dataset.tell;
});
