// Keeps the sentence under the `rules_fields` menu in step with the choice.

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".rules-fields [name=rules]")) return;
  target.nextElementSibling.textContent = target.selectedOptions[0].dataset.description;
});
