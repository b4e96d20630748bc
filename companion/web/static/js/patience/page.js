// The script of every patience page but the live one.

import { onPicture, pictureForm } from "../picture.js";
import { attempt, isBusy, swap } from "../swap.js";
import "./motion.js";
import { chosenRules } from "../rules-fields.js";
import { listenForTaps } from "./table.js";

const SAMPLE = Symbol("the bundled picture");

/** `offered` is the fields of an offer that the player took, such as other rules that fit the picture. */
async function read(picture, offered = {}) {
  const fields = offered.rules ? offered : { ...chosenRules(), ...offered };
  if (picture === SAMPLE) return swap("/patience/pictures/sample", new URLSearchParams(fields), { leaves: true });
  const ofGame = document.querySelector("[data-picture-to]")?.dataset.pictureTo;
  if (!ofGame || offered.rules) return swap("/patience/pictures", pictureForm(picture, fields), { leaves: true });
  try {
    await swap(ofGame, pictureForm(picture, offered));
  } catch (error) {
    if (error.status !== 409) throw error;
    // The game had moved on, on another screen. The picture still shows the table as it is.
    await swap(location.href);
    await swap(document.querySelector("[data-picture-to]")?.dataset.pictureTo ?? ofGame, pictureForm(picture, offered));
  }
  scrollTo(0, 0);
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
document.addEventListener("swapped", ({ detail: address }) => {
  setUp();
  // A move that uncovers an unknown card is followed by the question, as soon as the page takes taps again.
  if (/\/(play|correct)$/.test(address)) setTimeout(() => document.querySelector("#tell[data-at-once]")?.click());
});
setUp();
listenForTaps({ send: attempt, isBusy });
