// The practice table.

import { ignoreDoubleTaps } from "./double-tap.js";

ignoreDoubleTaps(".at-table button[name]");

/** A larger deal serves fewer players, so it takes the larger tables off the list. */
function fitTableToDeal() {
  const most = Number(document.querySelector("#sit-down [name=deal]:checked")?.dataset.most);
  const sizes = [...document.querySelectorAll("#sit-down [data-table-size] input")];
  for (const size of sizes) size.disabled = Number(size.value) > most;
  if (sizes.some((size) => size.checked && size.disabled)) sizes.findLast((size) => !size.disabled).checked = true;
}

document.addEventListener("change", fitTableToDeal);
addEventListener("pageshow", fitTableToDeal);

// Laying a pyramid: two taps swap two cards, and the button carries the order.
document.addEventListener("click", (event) => {
  const tapped = event.target.closest("[data-dealt]");
  if (!tapped) return;
  const held = document.querySelector("[data-dealt][aria-pressed=true]");
  const chosen = held ?? tapped;
  chosen.ariaPressed = String(!held);
  chosen.querySelector(".card").classList.toggle("selected", !held);
  if (!held || held === tapped) return;

  const [first, second] = [held, tapped].map((button) => button.firstElementChild);
  held.append(second);
  tapped.append(first);
  [held.dataset.dealt, tapped.dataset.dealt] = [tapped.dataset.dealt, held.dataset.dealt];
  const laid = [...document.querySelectorAll(".pyramid [data-dealt]")];
  document.getElementById("lay").value = laid.map((button) => button.dataset.dealt).join("");
});
