// Talking to the app. A failure is thrown as an Error whose message can be shown as it is. It has the answer's
// `status`, and `isQuestion` if the message is a question; or else `isUnanswered`.

const unanswered = () => Object.assign(new Error("The app did not answer. Is it still running?"), { isUnanswered: true });

/**
 * GETs `address`, or POSTs `body` to it: a FormData, URLSearchParams or Blob as it is, anything else as JSON.
 * `key` tells the app that two requests are the same one, sent twice. `signal` gives up waiting.
 */
export async function send(address, body, { key, signal } = {}) {
  const options = { headers: { Accept: "application/json" }, signal };
  if (body !== undefined) {
    const isJson = ![FormData, URLSearchParams, Blob].some((kind) => body instanceof kind);
    if (isJson) options.headers["Content-Type"] = "application/json";
    if (key) options.headers["Idempotency-Key"] = key;
    Object.assign(options, { method: "POST", body: isJson ? JSON.stringify(body) : body });
  }
  const response = await fetch(address, options).catch(() => Promise.reject(unanswered()));
  if (response.ok) return response;
  const { error, ...details } = await response.json().catch(() => ({}));
  const message = error ?? `The app refused that (${response.status}).`;
  throw Object.assign(new Error(message), details, { status: response.status, isQuestion: response.headers.has("Needs-Confirming") });
}

/** Like `send`. If the app answers with a question, asks it, and on a yes sends the request again. */
export async function sendAsking(address, body, options) {
  try {
    return await send(address, body, options);
  } catch (error) {
    if (!error.isQuestion) throw error;
    if (!confirm(error.message)) throw new Error("Nothing was changed.");
    const confirmed = new URL(address, location.href);
    confirmed.searchParams.set("confirmed", "yes");
    return send(confirmed, body, options);
  }
}

export const askJson = async (address, body, options) => (await send(address, body, options)).json();

/** A page's HTML, and the address at which it belongs. */
export async function askPage(address, body, options) {
  const response = await sendAsking(address, body, options);
  const html = await response.text().catch(() => Promise.reject(unanswered()));
  return { html, address: response.headers.get("Content-Location") ?? response.url };
}
