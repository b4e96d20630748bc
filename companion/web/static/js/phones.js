// Says when a phone has scanned the code and got past the browser's warning.

import { askJson } from "./requests.js";

const EVERY_MILLISECONDS = 1000;
const notice = document.querySelector("[data-arrivals]");

async function look() {
  const { arrivals, role, before } = notice.dataset;
  const counts = await askJson(arrivals).catch((error) => error);
  if (counts.status === 404) return location.reload(); // Phones have been shut out.
  const count = counts[role] - before;
  const words = count > 1 ? `${count} phones have arrived.` : "The phone has arrived. Carry on there.";
  if (count > 0 && notice.textContent !== words) notice.textContent = words;
  setTimeout(look, EVERY_MILLISECONDS);
}

look();
