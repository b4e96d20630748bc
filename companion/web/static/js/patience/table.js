// The game page: sends photos, runs the camera, and keeps up with whatever else feeds the table.

import { keepAwake } from "../awake.js";
import { element } from "../elements.js";
import { onPicture, pictureForm } from "../picture.js";
import { askJson, send } from "../requests.js";
import { chosenRules } from "../rules-fields.js";
import { attempt, refresh, swap } from "../swap.js";
import { BrowserCamera, canShareWindow, deviceCameras, pause } from "./camera.js";
import { setUpHelp, updateHelp } from "./help.js";

const ADDRESS = "/patience/live";
const RETRY_MS = 1500;
const BUSY_MS = 200;
const SAMPLE = Symbol("the bundled picture");

const byId = (id) => document.getElementById(id);
const shown = () => byId("taps").dataset;
const troubles = { app: "", camera: "" };
let game = null; // The element that has been set up. Its loops end when it leaves the page.
let camera = null;

export function setUpTable() {
  if (game !== byId("game")) {
    camera?.stop();
    game = byId("game");
    if (game) begin(game);
  }
  if (!game) return;
  arrange();
  updateHelp();
}

function begin(root) {
  camera = new BrowserCamera(ADDRESS, byId("video"), (trouble) => {
    troubles.camera = trouble;
    if (!root.isConnected) return;
    if (camera.isShowing && byId("cameras").open) listCameras();
    arrange();
  });
  const take = onPicture(byId("picture"), sendPhoto);
  root.addEventListener("click", ({ target }) => target.closest("[data-sample]") && take(SAMPLE));
  byId("camera").addEventListener("click", () => (camera.isOn || shown().feed ? stopCamera() : startCamera()));
  byId("share").hidden = !canShareWindow;
  byId("share").addEventListener("click", shareWindow);
  byId("cameras").addEventListener("toggle", ({ target }) => target.open && listCameras());
  setUpHelp(root);
  followNews(root);
  followPicture(root);
  if (sessionStorage.getItem("live-camera-on") && "onTheTable" in shown()) startCamera();
}

function arrange() {
  const isRelaying = !camera.isShowing && Boolean(shown().feed) && byId("relay").hasAttribute("src");
  const isOn = camera.isOn || Boolean(shown().feed);
  byId("video").hidden = !camera.isShowing;
  byId("relay").hidden = !isRelaying;
  byId("screen").hidden = !camera.isShowing && !isRelaying;
  byId("camera-words").textContent = isOn ? "Stop the camera" : "Start the camera";
  const trouble = troubles.app || troubles.camera;
  if (byId("trouble").textContent !== trouble) byId("trouble").textContent = trouble;
  keepAwake(isOn);
}

/** Which game this page is about, unless that is the one on the table: a saved one, or the rules of a new one. */
function subject() {
  const saved = byId("taps").elements.game?.value;
  return saved ? { game: saved } : chosenRules();
}

/** `offered` is the fields of an offer that the player took, such as other rules that fit the picture. */
async function sendPhoto(picture, offered = {}) {
  const fields = offered.rules ? offered : { ...subject(), ...offered };
  if (picture === SAMPLE) await swap("/patience/pictures/sample", new URLSearchParams(fields));
  else await swap("/patience/pictures", pictureForm(picture, fields));
  scrollTo(0, 0);
}

/** A page about another game stays as it is until the table turns to something new. */
async function followNews(root) {
  for (let passed = ""; root.isConnected; ) {
    try {
      const response = await send(`${ADDRESS}/news?after=${passed || shown().version}`);
      const news = response.status === 200 && (await response.json());
      troubles.app = "";
      if (news) passed = "";
      if (news && root.isConnected && news.version !== shown().version) {
        if (!("onTheTable" in shown()) && news.sitting === shown().sitting) passed = news.version;
        else if (!(await refresh({ address: new URL(ADDRESS, location.href).href }))) await pause(BUSY_MS);
      }
    } catch (error) {
      troubles.app = error.message;
    }
    if (root.isConnected) arrange();
    if (troubles.app) await pause(RETRY_MS);
  }
}

/** Shows the picture of a camera that is somewhere else. */
async function followPicture(root) {
  const relay = byId("relay");
  for (let version = ""; root.isConnected; ) {
    const isWanted = shown().feed && !camera.isShowing && !document.hidden;
    const response = isWanted && (await send(`${ADDRESS}/picture?after=${version}`).catch(() => null));
    if (!response) await pause(BUSY_MS);
    else if (response.headers.has("Version")) {
      version = response.headers.get("Version");
      const picture = response.status === 200 && (await response.blob().catch(() => null));
      URL.revokeObjectURL(relay.src);
      if (picture) relay.src = URL.createObjectURL(picture);
      else relay.removeAttribute("src");
      if (root.isConnected) arrange();
    }
  }
}

/** A camera follows whatever is on the table, so this page's game is put there first. */
async function putOnTheTable() {
  const fields = subject();
  if (Object.keys(fields).length) await attempt(`${ADDRESS}/start`, new URLSearchParams(fields));
}

async function startCamera(deviceId) {
  if (deviceId !== undefined) localStorage.setItem("live-camera", deviceId);
  sessionStorage.setItem("live-camera-on", "true");
  await putOnTheTable();
  await camera.start(localStorage.getItem("live-camera"));
  if (!camera.isOn) sessionStorage.removeItem("live-camera-on");
}

function stopCamera() {
  sessionStorage.removeItem("live-camera-on");
  camera.stop();
  attempt(`${ADDRESS}/camera/stop`, new URLSearchParams());
}

function shareWindow() {
  sessionStorage.removeItem("live-camera-on");
  camera.shareWindow(putOnTheTable);
}

async function useComputers(number) {
  camera.stop();
  await putOnTheTable();
  await attempt(`${ADDRESS}/camera/computer`, new URLSearchParams({ number }));
}

async function listCameras() {
  const choice = (words, action) => Object.assign(element("button", { class: "button" }, words), { onclick: action });
  const here = (await deviceCameras()).map(({ label, deviceId }) => choice(label, () => startCamera(deviceId)));
  if (!here.length) here.push(choice("This device’s camera", () => startCamera("")));
  byId("camera-list").replaceChildren(...here);
  const explain = (error) => (error.status === 404 && here.push(element("p", { class: "muted" }, error.message)), []);
  const own = await askJson(`${ADDRESS}/cameras`, {}).catch(explain);
  const others = own.map(({ number, name }) => choice(`On the computer: ${name}`, () => useComputers(number)));
  byId("camera-list").replaceChildren(...here, ...others);
}
