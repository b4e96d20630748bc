// Stepping through a solution, and making a move of one's own on its board.

import { ignoreDoubleTaps } from "../double-tap.js";
import { attempt } from "../swap.js";

const KEYS = { ArrowLeft: "previous", ArrowRight: "next" };

ignoreDoubleTaps("#next, #previous");

// The step's words and its cards stay on the screen together, as far as it is tall enough.
document.addEventListener("swapped", () => {
  if (!document.querySelector("#previous[href]")) return;
  for (const each of document.querySelectorAll("#walk .card.hinted, #walk .stepper")) each.scrollIntoView({ block: "nearest" });
});

function tap(button) {
  const first = document.querySelector('#walk [data-place][aria-pressed="true"]');
  const isKing = button.querySelector("[data-card^='K']");
  for (const each of [first, button]) {
    const isChosen = each === button && !first && !isKing;
    each?.setAttribute("aria-pressed", isChosen);
    each?.querySelector(".card").classList.toggle("selected", isChosen);
  }
  if (first === button || !(first || isKing)) return;
  const places = (isKing ? [button] : [first, button]).map(({ dataset }) => ["place", dataset.place]);
  attempt(document.getElementById("walk").dataset.address, new URLSearchParams(places));
}

document.addEventListener("click", ({ target }) => {
  const card = target.closest("#walk [data-place]");
  if (card) tap(card);
  else if (target.closest("#walk [data-turn]")) document.getElementById("turn")?.click();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  document.querySelector(`#walk #${KEYS[event.key]}`)?.click();
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "aim") return;
  event.preventDefault();
  const address = `${event.target.action}?${new URLSearchParams(new FormData(event.target))}`;
  attempt(address, undefined, { leaves: true, refusal: document.getElementById("aim-refusal") });
});
