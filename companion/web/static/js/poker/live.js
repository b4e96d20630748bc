// Keeps a page of poker in step with the other screens, and keeps this one from going to sleep.

import { keepAwake } from "../awake.js";
import { askJson } from "../requests.js";
import { refresh } from "../swap.js";

const POLL_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 5000;

const shown = () => document.querySelector("[data-stamp]")?.dataset;

async function catchUp() {
  const { stampAt, stamp, follows } = shown();
  let failure;
  try {
    const answer = await askJson(stampAt, undefined, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
    const isStale = answer.stamp !== stamp && shown()?.stamp === stamp;
    if (isStale) await refresh({ signal: AbortSignal.timeout(4 * PATIENCE_MILLISECONDS) });
  } catch (error) {
    failure = error;
  }
  if (shown()?.stampAt !== stampAt) return;
  const isShutOut = failure?.status === 403;
  document.querySelector("[data-shut-out]").hidden = !isShutOut;
  document.querySelector("[data-offline]").hidden = !failure || isShutOut;
  if (shown().follows && shown().follows !== follows) location.assign(shown().follows);
}

async function watch() {
  const isOfOneNight = document.querySelector("[data-version]") !== null;
  keepAwake(isOfOneNight);
  if (shown() && !document.hidden) await catchUp();
  setTimeout(watch, POLL_MILLISECONDS);
}

setTimeout(watch, POLL_MILLISECONDS);
