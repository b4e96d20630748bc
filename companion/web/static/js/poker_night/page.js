// The script of every page of a night. The pages are plain forms; this makes them quick and keeps them current.

import { attempt } from "../swap.js";
import "./copy.js";
import "./live.js";
import "./showdown.js";
import "./taps.js";

const stageNow = () => document.querySelector("[data-stage]")?.dataset.stage;
let stage = stageNow();

// When a hand reaches its showdown or its end, what matters is at the top again.
document.addEventListener("swapped", () => {
  if (stage !== stageNow()) scrollTo(0, 0);
  stage = stageNow();
});

document.addEventListener("click", ({ target }) => {
  const add = target.closest("[data-add-line]");
  if (!add) return;
  const [line, ...others] = document.querySelectorAll(".line-up[hidden]");
  line.hidden = false;
  add.hidden = others.length === 0;
  line.querySelector("input").focus();
});

document.addEventListener("change", ({ target }) => {
  const { importTo, foldsFor } = target.dataset;
  if (foldsFor) target.closest(".entry").lastElementChild.placeholder = target.checked ? foldsFor : "same";
  if (importTo && target.files.length) {
    const form = new FormData();
    form.append("night", target.files[0]);
    target.value = "";
    attempt(importTo, form, { leaves: true });
  }
});
