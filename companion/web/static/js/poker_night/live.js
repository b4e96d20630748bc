// Keeps a night's page in step with the other screens, and keeps this one from going to sleep.

import { askJson } from "../requests.js";
import { attempt } from "../swap.js";

const POLL_MILLISECONDS = 1000;

const shown = () => document.querySelector("[data-version]")?.dataset;
let wakeLock;

async function catchUp() {
  const address = shown().versionAt;
  const answer = await askJson(address).catch(() => null);
  if (shown()?.versionAt !== address) return;
  document.querySelector("[data-offline]").hidden = answer !== null;
  if (answer?.version > Number(shown().version)) await attempt(location.href);
}

async function stayAwake() {
  // The browser lets the lock go whenever the page is hidden.
  if (wakeLock?.released !== false) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

async function watch() {
  if (shown() && !document.hidden) await Promise.all([catchUp(), stayAwake()]);
  setTimeout(watch, POLL_MILLISECONDS);
}

setTimeout(watch, POLL_MILLISECONDS);
