// Talking to the app. A failure is thrown as an Error whose message can be shown as it is.

/** GETs `address`, or POSTs `body` to it: a FormData, URLSearchParams or Blob as it is, anything else as JSON. */
export async function send(address, body) {
  const options = { headers: { Accept: "application/json" } };
  if (body !== undefined) {
    const isJson = ![FormData, URLSearchParams, Blob].some((kind) => body instanceof kind);
    if (isJson) options.headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: isJson ? JSON.stringify(body) : body });
  }
  const response = await fetch(address, options).catch(() => {
    throw new Error("The app did not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? `The app refused that (${response.status}).`), {
    status: response.status,
    isQuestion: response.headers.has("Needs-Confirming"),
  });
}

/** Like `send`. If the app answers with a question, asks it, and on a yes sends the request again. */
export async function sendAsking(address, body) {
  try {
    return await send(address, body);
  } catch (error) {
    if (!error.isQuestion) throw error;
    if (!confirm(error.message)) throw new Error("Nothing was changed.");
    const confirmed = new URL(address, location.href);
    confirmed.searchParams.set("confirmed", "yes");
    return send(confirmed, body);
  }
}

export const askJson = async (address, body) => (await send(address, body)).json();
