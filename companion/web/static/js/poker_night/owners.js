// Whose each pyramid is. A picture does not say who sits where, and money must not move on a guess.

import { nameOwner } from "./cards-entry.js";

/** Wires up the `owner_select` of each hand in `form`, and its `clockwise_box`. `namesNow()` gives the players, clockwise. */
export function askOwners(form, namesNow) {
  const clockwise = form.querySelector("[data-clockwise] input");
  const selects = () => [...form.querySelectorAll(".hand:not([hidden]) select")];
  let before;

  /** With no argument, takes in the hands and the owners as they now are. */
  function set(owners = selects().map((select) => select.value)) {
    before = owners;
    selects().forEach((select, seat) => {
      select.value = owners[seat] ?? "";
      nameOwner(select.closest(".hand"), select.value || `Pyramid ${seat + 1}`);
    });
  }

  /** Forgets the owners, and returns what to tell the person. They turn together only if there is a pyramid for each. */
  function ask(found) {
    const players = namesNow().length;
    set(selects().map(() => ""));
    clockwise.checked = found === players;
    clockwise.parentElement.hidden = !clockwise.checked;
    if (clockwise.checked) return "Say whose one pyramid is, and the others follow clockwise.";
    if (found > players) return `${found} pyramids were found for ${players} players. Remove any that is not one, and say whose the others are.`;
    return `Only ${found} of the ${players} pyramids were found. Photograph the rest one by one, and say whose each is.`;
  }

  form.addEventListener("change", ({ target }) => {
    const seat = selects().indexOf(target);
    if (seat < 0) return;
    const names = namesNow();
    const turn = names.indexOf(target.value) - seat + names.length;
    const turned = names.map((_, other) => names[(other + turn) % names.length]);
    const swapped = before.map((name) => (name === target.value ? before[seat] : name));
    swapped[seat] = target.value;
    set(clockwise.checked && names.length === before.length ? turned : swapped);
  });

  clockwise.parentElement.hidden = !clockwise.checked;
  set();
  return { ask, set };
}
