// The books on the Settle up page. Each choice is sent at once, and no answer outlasts the books that it was for.

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#sheet, #books")) return;
  document.querySelector("[data-answer]")?.remove();
  if (target.form?.id !== "sheet") return document.getElementById("sheet")?.remove();
  target.name ||= target.id;
  target.form.requestSubmit();
});

let scrolledBy;
document.addEventListener("swapping", () => (scrolledBy = document.querySelector(".sheet")?.scrollLeft));
document.addEventListener("swapped", () => {
  const sheet = document.querySelector(".sheet");
  if (sheet) sheet.scrollLeft = scrolledBy;
  const asked = [...document.querySelectorAll(".sheet tr:not(.left-out) select")].find((picker) => !picker.value);
  asked?.scrollIntoView({ block: "nearest", inline: "center" });
});
