// The `table_size` macro: a larger deal serves fewer players, so it takes the larger tables off the list.

const form = document.querySelector("[data-table-size]").closest("form");

export function fitTableToDeal() {
  const most = Number(form.querySelector("[name=deal]:checked").dataset.most);
  const sizes = [...form.querySelectorAll("[data-table-size] input")];
  for (const size of sizes) size.disabled = Number(size.value) > most;
  if (sizes.some((size) => size.checked && size.disabled)) sizes.findLast((size) => !size.disabled).checked = true;
}

form.addEventListener("change", fitTableToDeal);
addEventListener("pageshow", fitTableToDeal);
