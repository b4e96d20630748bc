// The `rules_fields` macro.

/** What the fields of the form #rules say, to go with a picture or a link. */
export function chosenRules() {
  const form = document.getElementById("rules");
  const names = new Set([...(form?.querySelectorAll(".rules-fields [name]") ?? [])].map(({ name }) => name));
  return Object.fromEntries([...new FormData(form ?? undefined)].filter(([name, value]) => names.has(name) && value));
}

// A tap on a game closes the list, and a tap on the only one that shows opens it. Arrow keys leave it open.
document.addEventListener("click", ({ target, detail }) => {
  const choice = target.closest(".preset");
  if (!choice || !detail || target.matches("input")) return;
  const list = choice.parentElement.querySelector("details");
  choice.querySelector("input").click(); // Now, while it shows. Setting `checked` would fire no "change".
  list.open = !list.open;
  choice.scrollIntoView({ block: "nearest" });
});

// House rules do not follow the player into a game that cannot have them.
document.addEventListener(
  "change",
  ({ target }) => {
    const lacks = target.dataset.lacks?.split(" ");
    for (const field of lacks ? target.closest(".rules-fields").querySelectorAll("select, [type=checkbox]") : []) {
      field.closest("label").hidden = field.disabled = lacks.includes(field.name);
    }
  },
  { capture: true }, // before any page that sends the rules as they change
);
