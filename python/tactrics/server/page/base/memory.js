// What this browser keeps: its seats, the invitations that it has made, settings, progress and analyses.

const PREFIX = "tactrics/1/";

export function recall(key, store = "localStorage") {
  try {
    return JSON.parse(window[store].getItem(PREFIX + key));
  } catch {
    return null;
  }
}

/** Says whether it worked: a browser may be set to keep nothing. */
export function remember(key, value, store = "localStorage") {
  try {
    window[store].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function noteTable(id, facts) {
  remember(`table/${id}`, { ...recall(`table/${id}`), at: Date.now(), ...facts });
}

/** The latest first. */
export function knownTables() {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => key.split(`${PREFIX}table/`).slice(1));
    return ids.map((id) => ({ id, ...recall(`table/${id}`) })).sort((a, b) => b.at - a.at);
  } catch {
    return [];
  }
}

/**
 * The token of this tab's seat, if it has one. It is taken out of the address bar, so that whoever
 * copies the address hands on a link to watch, and not the seat.
 */
export function takeToken(id) {
  const given = location.hash.match(/^#([\w-]+)/)?.[1];
  if (given && remember(`seat/${id}`, given, "sessionStorage")) {
    history.replaceState(null, "", location.pathname);
  }
  return given ?? recall(`seat/${id}`, "sessionStorage") ?? recall(`table/${id}`)?.token ?? null;
}

export const randomToken = () =>
  Array.from(
    crypto.getRandomValues(new Uint8Array(16)),
    (byte) => byte.toString(16).padStart(2, "0"),
  ).join("");

export const pathOf = (id, token) => `/t/${id}${token ? `#${token}` : ""}`;
