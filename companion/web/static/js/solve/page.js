// The script of both Solve pages.

import "../rules-fields.js";
import { setUpEntry } from "./entry.js";
import "./walk.js";

document.addEventListener("swapped", setUpEntry);
setUpEntry();
addEventListener("popstate", () => location.reload()); // The address holds everything, and one path shows many deals.
