// Stepping through a hand: the slider, the arrow keys, and playing on at the pace of a reader.

import { attempt } from "../swap.js";

let timer = null;

const byId = (id) => document.getElementById(id);

/** Plays on from the step that is showing, or stops. */
function setPlaying(playing) {
  clearTimeout(timer);
  timer = null;
  if (playing && byId("later")?.href) {
    const words = document.querySelector("[data-announce]").textContent.trim().split(/\s+/).length;
    timer = setTimeout(() => attempt(byId("later").href), 700 + 200 * words);
  }
  byId("autoplay")?.setAttribute("aria-pressed", timer !== null);
}

document.addEventListener("swapped", () => setPlaying(timer !== null));

document.addEventListener("click", ({ target }) => {
  if (target.closest("#autoplay")) setPlaying(timer === null);
  else if (target.closest("#earlier, #later")) setPlaying(false);
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "step") return;
  const address = new URL(location);
  address.searchParams.set("step", target.value);
  setPlaying(false);
  attempt(address);
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.metaKey || event.target.matches("input")) return;
  byId({ ArrowLeft: "earlier", ArrowRight: "later" }[event.key])?.click();
});
