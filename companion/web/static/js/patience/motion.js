// Shows what a move did: the cards taken from the pyramid lift away, and a drawn card slides in.

const places = () => [...document.querySelectorAll(".board .pyramid-row > *")];

function look() {
  return {
    path: location.pathname,
    cards: places().map((place) => (place.matches("[data-card]") ? place : place.querySelector("[data-card]"))),
    drawn: Number(document.querySelector(".pile.waste b")?.textContent),
  };
}

let before = look();
document.addEventListener("swapped", () => {
  const now = look();
  if (now.path === before.path) {
    places().forEach((place, index) => {
      const taken = place.matches(".gone") && before.cards[index];
      if (!taken) return;
      Object.assign(taken, { className: "card exposed leaving", ariaHidden: "true" });
      place.append(taken);
    });
    if (now.drawn > before.drawn) document.querySelector(".waste .spread-pile > :last-child").classList.add("arriving");
  }
  before = now;
});
