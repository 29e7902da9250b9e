// What a browser remembers of its marker. Cookies, because other storage belongs to one port, and
// the server's port may differ at each start.

const KEPT_S = 365 * 24 * 3600;
const PREFIX = "attention-grader-";

export function recall(name) {
  const start = `${PREFIX}${name}=`;
  const cookie = document.cookie.split("; ").find((one) => one.startsWith(start));
  return cookie && JSON.parse(decodeURIComponent(cookie.slice(start.length)));
}

export function remember(name, value) {
  const encoded = encodeURIComponent(JSON.stringify(value));
  document.cookie = `${PREFIX}${name}=${encoded}; path=/; max-age=${KEPT_S}; samesite=strict`;
}

export function randomId() {
  return crypto.randomUUID().replaceAll("-", "").slice(0, 12);
}
