// The live page: shows the table's news and its picture, and passes on what the player chooses.

import { keepAwake } from "../awake.js";
import { element } from "../elements.js";
import { prose, toast } from "../messages.js";
import "../rules-fields.js";
import { listenForTaps } from "../patience/table.js";
import { onPicture, pictureForm } from "../picture.js";
import { askJson, send, sendAsking } from "../requests.js";
import { BrowserCamera, canShareWindow, deviceCameras } from "./camera.js";
import { updateHelp } from "./help.js";
import { pause } from "./pause.js";

const RETRY_MS = 1500;

const byId = (id) => document.getElementById(id);
const { address } = byId("live").dataset;
const shownParts = {};
const troubles = { app: "", camera: "" };
let source = null;
let isSending = false;

const camera = new BrowserCamera(address, byId("video"), (trouble) => {
  troubles.camera = trouble;
  if (camera.isShowing && byId("cameras").open) listCameras();
  arrange();
});

const post = (path, fields = {}) => send(address + path, new URLSearchParams(fields)).catch((error) => toast(error.message));

function arrange() {
  const isRelaying = !camera.isShowing && source !== null && byId("relay").hasAttribute("src");
  byId("video").hidden = !camera.isShowing;
  byId("relay").hidden = !isRelaying;
  byId("screen").hidden = !camera.isShowing && !isRelaying;
  byId("no-camera").hidden = !byId("screen").hidden;
  byId("stop").hidden = !camera.isOn && source === null;
  const trouble = troubles.app || troubles.camera;
  if (byId("trouble").textContent !== trouble) byId("trouble").textContent = trouble;
  keepAwake(camera.isOn || source !== null);
}

async function followNews() {
  for (let version = ""; ; ) {
    try {
      const response = await send(`${address}/news?after=${version}`);
      troubles.app = "";
      if (response.status !== 204) {
        const news = await response.json();
        ({ version, source } = news);
        showParts(news.parts);
      }
    } catch (error) {
      troubles.app = error.message;
    }
    arrange();
    if (troubles.app) await pause(RETRY_MS);
  }
}

function showParts(parts) {
  const focused = document.activeElement.id;
  for (const [id, html] of Object.entries(parts)) {
    if (shownParts[id] !== html) byId(id).innerHTML = shownParts[id] = html;
  }
  byId(focused)?.focus({ preventScroll: true });
  updateHelp();
}

/** Shows the picture of a camera that is somewhere else. */
async function followPicture() {
  const relay = byId("relay");
  for (let version = ""; ; ) {
    const isWanted = source !== null && !camera.isShowing && !document.hidden;
    const response = isWanted && (await send(`${address}/picture?after=${version}`).catch(() => null));
    if (!response) await pause(RETRY_MS / 5);
    else if (response.headers.has("Version")) {
      version = response.headers.get("Version");
      const picture = response.status === 200 && (await response.blob().catch(() => null));
      URL.revokeObjectURL(relay.src);
      if (picture) relay.src = URL.createObjectURL(picture);
      else relay.removeAttribute("src");
      arrange();
    }
  }
}

async function startCamera(deviceId) {
  if (deviceId !== undefined) localStorage.setItem("live-camera", deviceId);
  sessionStorage.setItem("live-camera-on", "true");
  await camera.start(localStorage.getItem("live-camera"));
  if (!camera.isOn) sessionStorage.removeItem("live-camera-on");
}

async function listCameras() {
  const choice = (words, action) => Object.assign(element("button", { class: "button" }, words), { onclick: action });
  const here = (await deviceCameras()).map(({ label, deviceId }) => choice(label, () => startCamera(deviceId)));
  if (!here.length) here.push(choice("This device’s camera", () => startCamera("")));
  byId("camera-list").replaceChildren(...here);
  const explain = (error) => (error.status === 404 && here.push(element("p", { class: "muted" }, error.message)), []);
  const own = (await askJson(`${address}/cameras`, {}).catch(explain)).map(({ number, name }) =>
    choice(`On the computer: ${name}`, () => (camera.stop(), post("/camera/computer", { number }))),
  );
  byId("camera-list").replaceChildren(...here, ...own);
}

/** Posts one of the player's actions. The news brings what comes of it. */
async function act(action, body) {
  if (isSending) return;
  isSending = true;
  await sendAsking(action, body).catch((error) => toast(error.message));
  isSending = false;
}

async function startAfresh(form) {
  if (byId("live-score") && !byId("outcome") && !confirm("Leave this game, and start afresh?")) return;
  try {
    await send(form.action, new URLSearchParams(new FormData(form)));
    location.replace(address);
  } catch (error) {
    byId("rules-refused").replaceChildren(...prose(error.message));
  }
}

/** Advice on a photo that the page does not show, since a camera is running, stays by the button. */
async function sendPhoto(file, offered) {
  const { advice } = await askJson(`${address}/photo`, pictureForm(file, offered));
  return source === null || source === "photo" ? "" : advice.join(" ");
}

function shareWindow() {
  sessionStorage.removeItem("live-camera-on");
  camera.shareWindow();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.id === "offer") return;
  event.preventDefault();
  if (form.id === "rules") startAfresh(form);
  else act(submitter.formAction, new URLSearchParams(new FormData(form, submitter)));
});
byId("live").addEventListener("click", ({ target }) => {
  if (target.closest("#doubts a")) byId("correcting").open = true;
});
for (const button of document.querySelectorAll("[data-share]")) {
  button.hidden = !canShareWindow;
  button.addEventListener("click", shareWindow);
}
byId("start").addEventListener("click", () => startCamera());
byId("stop").addEventListener("click", () => (camera.stop(), post("/camera/stop")));
byId("cameras").addEventListener("toggle", ({ target }) => target.open && listCameras());
onPicture(byId("picture"), sendPhoto);
listenForTaps({ send: act, isBusy: () => isSending });

if (byId("offer")?.hasAttribute("data-at-once")) {
  await send(byId("offer").action, new URLSearchParams(new FormData(byId("offer"))));
  location.replace(address);
} else {
  updateHelp();
  followNews();
  followPicture();
  if (sessionStorage.getItem("live-camera-on")) startCamera();
}
