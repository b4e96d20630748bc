// The live page: shows the table's news and its picture, and passes on what the player chooses.

import { pickCard } from "../card-picker.js";
import { element } from "../elements.js";
import { toast } from "../messages.js";
import "../patience/rules.js";
import { onPicture, pictureForm } from "../picture.js";
import { askJson, send } from "../requests.js";
import { keepAwake } from "./awake.js";
import { BrowserCamera, deviceCameras } from "./camera.js";
import { updateHelp } from "./help.js";
import { pause } from "./pause.js";

const RETRY_MS = 1500;

const byId = (id) => document.getElementById(id);
const { address } = byId("live").dataset;
const shownParts = {};
const troubles = { app: "", camera: "" };
let source = null;

const camera = new BrowserCamera(address, byId("video"), (trouble) => {
  troubles.camera = trouble;
  if (trouble.includes("photos")) byId("cameras").open = true;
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
  const own = (await askJson(`${address}/cameras`, {}).catch(() => [])).map(({ number, name }) =>
    choice(`On the computer: ${name}`, () => (camera.stop(), post("/camera/computer", { number }))),
  );
  byId("camera-list").replaceChildren(...here, ...own);
}

async function correct(place) {
  const { name, suggestions } = byId(`place-${place}`)?.dataset ?? {};
  const title = name ? `${name}: which card is it?` : "Which card is it?";
  const card = await pickCard({ title, suggestions: suggestions?.split(" ") });
  if (card) post("/correct", { place, card });
}

byId("live").addEventListener("click", ({ target }) => {
  const { answer, place } = target.closest("[data-answer], [data-place]")?.dataset ?? {};
  if (answer) post(`/answer/${answer}`);
  if (place) correct(place);
});
byId("start").addEventListener("click", () => startCamera());
byId("stop").addEventListener("click", () => (camera.stop(), post("/camera/stop")));
byId("cameras").addEventListener("toggle", ({ target }) => target.open && listCameras());
onPicture(byId("picture"), (file) => (camera.stop(), send(`${address}/photo`, pictureForm(file))));

if (byId("offer")?.hasAttribute("data-at-once")) {
  await send(byId("offer").action, new URLSearchParams(new FormData(byId("offer"))));
  location.replace(address);
} else {
  updateHelp();
  followNews();
  followPicture();
  if (sessionStorage.getItem("live-camera-on")) startCamera();
}
