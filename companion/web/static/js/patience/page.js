// The script of every patience page.

import { onPicture, pictureForm } from "../picture.js";
import { swap } from "../swap.js";
import "./double-tap.js";
import "./motion.js";
import { chosenRules } from "./rules.js";
import "./table.js";

const SAMPLE = Symbol("the bundled picture");

function read(picture) {
  if (picture === SAMPLE) return swap("/patience/pictures/sample", new URLSearchParams(chosenRules()), { leaves: true });
  const ofGame = document.querySelector("[data-picture-to]")?.dataset.pictureTo;
  if (ofGame) return swap(ofGame, pictureForm(picture)).then(() => scrollTo(0, 0));
  return swap("/patience/pictures", pictureForm(picture, chosenRules()), { leaves: true });
}

function setUp() {
  const input = document.querySelector(".picture-input");
  if (!input) return;
  const take = onPicture(input, read);
  input.querySelector("[data-sample]")?.addEventListener("click", () => take(SAMPLE));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-takes-rules] a");
  if (link) link.search = new URLSearchParams(chosenRules());
});
document.addEventListener("swapped", setUp);
setUp();
