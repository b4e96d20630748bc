// Choosing a backup's file sends it, to be shown what it would add.

const field = document.querySelector("[name=backup]");
field?.addEventListener("change", () => field.files.length && field.form.submit());
// After Back, the same file would not count as a change.
addEventListener("pageshow", () => field?.form.reset());
