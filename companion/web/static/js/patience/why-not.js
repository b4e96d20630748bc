// "Why not another move?", under the hint.

import { prose } from "../messages.js";
import { askJson } from "../requests.js";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-why-not]");
  if (!button) return;
  const [form, because] = [document.getElementById("taps"), document.getElementById("because")];
  for (const each of button.parentElement.children) each.setAttribute("aria-pressed", each === button);
  because.replaceChildren("Thinking…");
  const fields = new URLSearchParams([...new FormData(form), ["move", button.dataset.whyNot]]);
  const { reason, message } = await askJson(`${form.dataset.address}/why-not`, fields).catch((error) => error);
  if (!button.matches("[aria-pressed=true]")) return;
  because.replaceChildren(...prose(reason ?? message));
  because.scrollIntoView({ block: "nearest" });
});
