// What is typed into a form marked data-draft="name" outlasts a reload, Back, a link and a swap. It is kept for
// this tab only, until the form is answered. Import this before any script that reads such a form.
//
// data-keeps-draft: keep it even then. data-echoed: the page came with what was typed filled in.
// data-clears="start": a form or a link that drops the drafts whose names start so.
// data-about: what the fields inside it are for, so that they are not put back where that differs.
// data-whose: the player whom they are for, in place of names that go by seat.
// data-drafted: a hidden field that is kept too.

import { cardFieldState, setCardField } from "./card-fields.js";

const PREFIX = "draft ";

const isBox = (field) => field.type === "checkbox" || field.type === "radio";
const isCard = (field) => field.parentElement.matches(".card-field");
const isTyped = (field) => field.type !== "file" && (field.type !== "hidden" || isCard(field) || "drafted" in field.dataset);

/** A form's fields, each by a key that means the same on the next page. */
function fieldsOf(form) {
  const fields = new Map();
  for (const field of [...form.querySelectorAll("input[name], select[name], textarea[name]")].filter(isTyped)) {
    const name = field.closest("[data-whose]")?.dataset.whose ?? field.name;
    let key = JSON.stringify([field.closest("[data-about]")?.dataset.about, name, isBox(field) && field.value]);
    while (fields.has(key)) key += "+";
    fields.set(key, field);
  }
  return fields;
}

function stateOf(field) {
  if (isCard(field)) return cardFieldState(field.parentElement);
  return isBox(field) ? field.checked : field.value;
}

function isChanged(field) {
  if (field.type === "hidden") return true; // It has no default to compare with.
  if (field.options) return !field.selectedOptions[0]?.defaultSelected;
  return isBox(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

// A browser may refuse to store anything. The forms work all the same.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

const draftOf = (form) => withStorage((storage) => JSON.parse(storage.getItem(PREFIX + form.dataset.draft))) ?? {};

function save(form) {
  const draft = draftOf(form);
  for (const [key, field] of fieldsOf(form)) {
    if (key in draft || isChanged(field) || "echoed" in form.dataset) draft[key] = stateOf(field);
  }
  withStorage((storage) => storage.setItem(PREFIX + form.dataset.draft, JSON.stringify(draft)));
}

function restore(form) {
  const draft = draftOf(form);
  for (const [key, field] of fieldsOf(form)) {
    if (key === focused?.key && form.dataset.draft === focused.draft) field.focus({ preventScroll: true });
    if (!(key in draft)) continue;
    // What was typed is never left out of sight.
    if (stateOf(field) !== draft[key] && field.type !== "hidden") field.closest("details")?.setAttribute("open", "");
    if (isCard(field)) setCardField(field.parentElement, draft[key].card, draft[key]);
    else field[isBox(field) ? "checked" : "value"] = draft[key];
  }
  if ("echoed" in form.dataset) save(form);
}

function clear(start) {
  withStorage((storage) => {
    for (const name of Object.keys(storage)) if (name.startsWith(PREFIX + start)) storage.removeItem(name);
  });
}

let focused;
/** For a script that has since added to a form. */
export const restoreAll = () => document.querySelectorAll("form[data-draft]").forEach(restore);

for (const type of ["input", "change"]) {
  document.addEventListener(type, ({ target }) => {
    const form = target.closest("form[data-draft]");
    if (form) save(form);
  });
}
document.addEventListener("answered", ({ detail: { dataset } }) => {
  if (dataset.draft && !("keepsDraft" in dataset)) clear(dataset.draft);
  if (dataset.clears) clear(dataset.clears);
});
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-clears]");
  if (link) clear(link.dataset.clears);
});
document.addEventListener("swapping", () => {
  const form = document.activeElement.closest("form[data-draft]");
  const [key] = (form && [...fieldsOf(form)].find(([, field]) => field === document.activeElement)) ?? [];
  focused = key && { key, draft: form.dataset.draft };
});
document.addEventListener("swapped", restoreAll);
restoreAll();
