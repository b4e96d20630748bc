// A night's showdown, where the players are known: whose each pyramid is, and the winners of the side pots.

import { enterCards, handFor, isFaceDown, lay, nameOwner } from "./cards-entry.js";

function wireCards(form) {
  const hands = [...form.querySelectorAll(".hand")];
  const owners = hands.map((hand) => hand.querySelector("select"));
  const names = [...owners[0].options].slice(1).map((option) => option.value);
  const clockwise = form.querySelector("[data-clockwise] input");
  let before;

  function setOwners(chosen) {
    before = chosen;
    chosen.forEach((name, seat) => {
      owners[seat].value = name;
      nameOwner(hands[seat], name || `Pyramid ${seat + 1}`);
    });
  }

  setOwners(owners.map((owner) => owner.value));
  clockwise.parentElement.hidden = !clockwise.checked;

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
    // A picture does not say who sits where, and money must not move on a guess.
    setOwners(names.map(() => ""));
    clockwise.checked = shown.length === hands.length;
    clockwise.parentElement.hidden = !clockwise.checked;
    if (clockwise.checked) return "Say whose one pyramid is, and the others follow clockwise.";
    return `Only ${shown.length} of the ${hands.length} pyramids were found. Photograph the rest one by one, and say whose each is.`;
  });

  form.addEventListener("change", ({ target }) => {
    const seat = owners.indexOf(target);
    if (seat < 0) return;
    const turn = names.indexOf(target.value) - seat + names.length;
    const turned = names.map((_, other) => names[(other + turn) % names.length]);
    const swapped = before.map((name) => (name === target.value ? before[seat] : name));
    swapped[seat] = target.value;
    setOwners(clockwise.checked ? turned : swapped);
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
}

function wire() {
  const form = document.querySelector(".by-cards");
  if (form) wireCards(form);
  document.querySelector(".by-winners")?.addEventListener("change", carryWinnersDown);
}

wire();
document.addEventListener("swapped", wire);
