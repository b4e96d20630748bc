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
  throw Object.assign(new Error(error ?? `The app refused that (${response.status}).`), { status: response.status });
}

export const askJson = async (address, body) => (await send(address, body)).json();
