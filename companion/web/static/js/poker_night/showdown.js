// A night's showdown, where the players are known: whose each pyramid is, and the winners of the side pots.

import { enterCards, handFor, isFaceDown, lay } from "./cards-entry.js";
import { askOwners } from "./owners.js";

function wireCards(form) {
  const hands = [...form.querySelectorAll(".hand")];
  const names = [...hands[0].querySelector("select").options].slice(1).map((option) => option.value);
  const owners = askOwners(form, () => names);

  enterCards(form, (pyramids) => {
    if (pyramids.length === 1) {
      lay(handFor(pyramids[0], hands), pyramids[0]);
      return "";
    }
    const shown = pyramids.length > hands.length ? pyramids.filter((pyramid) => !isFaceDown(pyramid)) : pyramids;
    if (shown.length > hands.length) {
      throw new Error(`${shown.length} pyramids are face up, but ${hands.length} players are still in. Turn the folded ones over.`);
    }
    hands.forEach((hand, seat) => lay(hand, shown[seat]));
    return owners.ask(shown.length);
  });
}

/** The best row among many players is the best among fewer, so each side pot starts from the pot before it. */
function carryWinnersDown({ target }) {
  const [row, pot] = target.name.split("-");
  const boxesOf = (number) => [...target.form.querySelectorAll(`[name="${row}-${number}"]`)];
  for (let side = Number(pot) + 1; boxesOf(side).length; side++) {
    const winners = boxesOf(side - 1).flatMap((box) => (box.checked ? box.value : []));
    const settled = boxesOf(side).some((box) => winners.includes(box.value));
    for (const box of boxesOf(side)) {
      if (settled || box.value === target.value) box.checked = winners.includes(box.value);
    }
  }
  showOpenRows();
}

/** A side pot's row is asked about only once it is known that the pot before it does not decide it. */
function showOpenRows() {
  for (const row of ["top", "middle", "bottom"]) {
    let earlier;
    for (const line of document.querySelectorAll(`.winners[data-row=${row}]`)) {
      const boxes = [...line.querySelectorAll("input")];
      if (earlier) line.hidden = earlier.length === 0 || boxes.some((box) => earlier.includes(box.value));
      earlier = boxes.flatMap((box) => (box.checked ? box.value : []));
    }
  }
}

function wire() {
  const form = document.querySelector(".by-cards");
  if (form) wireCards(form);
  document.querySelector(".by-winners")?.addEventListener("change", carryWinnersDown);
  showOpenRows();
}

wire();
document.addEventListener("swapped", wire);
