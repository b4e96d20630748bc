// Laying a pyramid at the practice table: two taps swap two cards, and the button carries the order.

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
