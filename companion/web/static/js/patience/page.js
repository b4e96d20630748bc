// The script of every patience page, so that one can take another's place without a reload.

import "../rules-fields.js";
import { refresh } from "../swap.js";
import "./motion.js";
import { setUpTable } from "./table.js";
import "./taps.js";

function setUp() {
  setUpTable();
  const grading = document.getElementById("grading"); // A review opens before its choices are graded.
  if (grading) setTimeout(() => refresh({ address: grading.href }).catch(() => grading.classList.remove("working")));
}

document.addEventListener("swapped", setUp);
setUp();
