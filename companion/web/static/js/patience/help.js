// How much help this device shows, and whether it speaks. Each device remembers its own choice.

import { cardName } from "../cards.js";

const SUITS = { "♣": "c", "♦": "d", "♥": "h", "♠": "s" };

let game, speak;
let askedAt = null;
let said = new Set();
let hasSpoken = false;

const turn = () => game.querySelector("#hint")?.dataset.turnNumber;

export function setUpHelp(root) {
  [game, speak] = [root, document.getElementById("speak")];
  for (const level of game.querySelectorAll("[name=help]")) {
    if (level.value === localStorage.getItem("live-help")) level.checked = true;
  }
  speak.disabled = !("speechSynthesis" in window);
  speak.checked = !speak.disabled && localStorage.getItem("live-speak") === "true";
  window.speechSynthesis?.getVoices(); // The first call only starts them loading.
  game.addEventListener("change", onChange);
  game.addEventListener("click", onClick);
}

/** Brings the hint's visibility and the voice up to date with the page. */
export function updateHelp() {
  game.dataset.help = game.querySelector("[name=help]:checked").value;
  game.toggleAttribute("data-asked", askedAt === turn());
  const showing = [...game.querySelectorAll("[data-speak]")].filter((line) => line.offsetParent);
  const text = showing.flatMap((line) => (said.has(line.dataset.speak) ? [] : inWords(line.textContent))).join(". ");
  said = new Set(showing.map((line) => line.dataset.speak));
  if (text && speak.checked) say(text);
}

function inWords(text) {
  return text
    .replace(/\b(10|[2-9AJQK])([♣♦♥♠])\ufe0e?/g, (_, rank, suit) => cardName([rank.replace("10", "T"), SUITS[suit]]))
    .replace(/ \(P\d+\)/g, "");
}

function say(text) {
  const voices = speechSynthesis.getVoices();
  // Some of a browser's voices are made on its maker's servers, and nothing may leave the network.
  const own = voices.filter((voice) => voice.localService);
  if (voices.length && !own.length) return;
  const words = new SpeechSynthesisUtterance(text);
  words.voice = own.find((voice) => voice.lang.startsWith("en")) ?? own[0] ?? null;
  words.lang = words.voice?.lang ?? "en";
  words.addEventListener("start", () => (hasSpoken = true));
  speechSynthesis.cancel();
  speechSynthesis.speak(words);
}

function onChange({ target }) {
  if (target.name !== "help" && target !== speak) return;
  if (target === speak) said.clear();
  localStorage.setItem(target === speak ? "live-speak" : "live-help", target === speak ? speak.checked : target.value);
  updateHelp();
}

function onClick({ target }) {
  if (target.closest("#ask")) askedAt = turn();
  // Safari is silent until it has been asked to speak during a tap.
  if (speak.checked && !hasSpoken) {
    say("");
    said.clear();
  }
  updateHelp();
}
