// Requests to the server. The token is part of this script's own address.

const API = new URL("../api/", import.meta.url);
const TIMEOUT_MS = 8000;
/** The status of every request once another server, with another token, has the port. */
export const ADDRESS_EXPIRED = 403;

/** `status` is 0 when the server did not answer. */
export class RequestError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, options) {
  let response, text;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    response = await fetch(new URL(path, API), { ...options, signal });
    text = await response.text();
  } catch {
    throw new RequestError(0, "");
  }
  if (!response.ok) throw new RequestError(response.status, text);
  return JSON.parse(text);
}

export function address(path, query = {}) {
  return new URL(`${path}?${new URLSearchParams(query)}`, API).href;
}

export function get(path, query) {
  return request(address(path, query));
}

export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}
