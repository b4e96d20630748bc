// This device's camera, or a window that it shares. One frame is on its way at a time and the next is taken
// only then, so none goes stale.

import { askJson } from "../requests.js";

const SMALL_SIDE = 640;
const RETRY_MS = 1500;
const REFUSALS = {
  NotAllowedError: "The camera was refused. Allow it in the browser’s settings for this page, or go on with photos.",
  SecurityError: "This browser gives no camera to this page. Go on with photos.",
};
const TROUBLES = {
  NotFoundError: "No camera was found. Plug one in, or go on with photos.",
  NotReadableError: "The camera is busy. Close the program that is using it.",
  Ended: "The camera was unplugged or has stopped. The game is kept, and goes on when it is back.",
};

const SHARING_ENDED = "The window is no longer shared. The game is kept, and goes on when you share it again.";
const SHARING_REFUSED = "No window was shared. If the system refused, let the browser record the screen, or paste screenshots.";

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const canShareWindow = Boolean(navigator.mediaDevices?.getDisplayMedia);

export class BrowserCamera {
  #run = null;

  /** `onChange(trouble)` is called when the camera starts, stops or has a trouble that can be shown as it is. */
  constructor(address, video, onChange) {
    Object.assign(this, { address, video, onChange });
  }

  get isOn() {
    return this.#run !== null;
  }

  get isShowing() {
    return this.isOn && this.video.srcObject !== null;
  }

  /** Resolves when the camera has been stopped, refused or replaced. */
  start(deviceId) {
    return this.#keepSending({ deviceId });
  }

  /** Asks which window to follow, and then awaits `prepare`. A camera that is running goes on unless one is chosen. */
  async shareWindow(prepare) {
    const video = { displaySurface: "window", width: { max: 1920 }, height: { max: 1920 }, frameRate: { ideal: 15 } };
    const stream = await navigator.mediaDevices.getDisplayMedia({ video, selfBrowserSurface: "exclude" }).catch(() => null);
    if (stream) await prepare();
    return stream ? this.#keepSending({ stream, isWindow: true }) : this.onChange(SHARING_REFUSED);
  }

  async #keepSending(run) {
    this.stop();
    this.#run = run;
    this.onChange("");
    while (run === this.#run) {
      try {
        await this.#open(run);
        await this.#send(run);
      } catch (error) {
        if (run !== this.#run) return;
        // Only the player can share a window, so it is not tried again.
        if (run.isWindow && !run.stream.active) return this.stop(SHARING_ENDED);
        if (error.name in REFUSALS || error.status === 409) return this.stop(REFUSALS[error.name] ?? error.message);
        // A camera that comes back after being unplugged may have a new id.
        if (error.name === "OverconstrainedError") run.deviceId = undefined;
        this.onChange(TROUBLES[error.name] ?? error.message);
        await pause(RETRY_MS);
      }
    }
  }

  stop(why = "") {
    for (const track of this.#run?.stream?.getTracks() ?? []) track.stop();
    this.#run = this.video.srcObject = null;
    this.onChange(why);
  }

  async #open(run) {
    if (!run.isWindow && !run.stream?.active) await this.#openCamera(run);
    if (run !== this.#run) return run.stream.getTracks().forEach((track) => track.stop());
    if (this.video.srcObject === run.stream) return;
    this.video.srcObject = run.stream;
    await this.video.play();
  }

  async #openCamera(run) {
    if (!navigator.mediaDevices) throw new DOMException("", "SecurityError");
    const which = run.deviceId ? { deviceId: { exact: run.deviceId } } : { facingMode: "environment" };
    const wanted = { ...which, width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30 } };
    run.stream = await navigator.mediaDevices.getUserMedia({ video: wanted });
  }

  async #send(run) {
    if (run !== this.#run) return;
    const { token } = await askJson(`${this.address}/camera/browser${run.isWindow ? "?window" : ""}`, {});
    const [whole, small] = [document.createElement("canvas"), document.createElement("canvas")];
    this.onChange("");
    while (run === this.#run) {
      if (!run.stream.active) throw new DOMException("", "Ended");
      const began = performance.now();
      // A phone pauses the picture while its screen is off, and sends only black. A window is muted while still.
      if ((run.stream.getVideoTracks()[0].muted && !run.isWindow) || !this.video.videoWidth) {
        await pause(RETRY_MS / 5);
        continue;
      }
      if (this.video.paused) await this.video.play();
      const frame = await createImageBitmap(this.video);
      try {
        const shrunk = await jpeg(small, frame, Math.min(1, SMALL_SIDE / Math.max(frame.width, frame.height)));
        const answer = await askJson(`${this.address}/frames/${token}/small`, shrunk);
        if (answer.whole) await askJson(`${this.address}/frames/${token}/whole`, await jpeg(whole, frame, 1));
        await pause(began + 1000 * answer.pace - performance.now());
      } finally {
        frame.close();
      }
    }
  }
}

/** The cameras of this device. They have names only once one of them has been allowed. */
export async function deviceCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter(({ kind, label }) => kind === "videoinput" && label);
}

// Not toBlob, which a browser puts off until it is idle.
async function jpeg(canvas, frame, scale) {
  const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  context.imageSmoothingQuality = "medium";
  context.drawImage(frame, 0, 0, width, height);
  const text = atob(canvas.toDataURL("image/jpeg", 0.9).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes], { type: "image/jpeg" });
}
