// Making a table, and going to it.

import { request } from "./connection.js";
import { noteTable, pathOf, recall } from "./memory.js";

export async function start(settings) {
  const { table, tokens, invitation } = await request("tables", {
    ...settings,
    invite: !settings.shared,
  });
  const token = tokens.find(Boolean);
  noteTable(table, { token, invitation });
  location.assign(pathOf(table, token));
}

export const startAgainst = ({ level }, settings = {}) =>
  start({ seats: ["human", level], names: [recall("name") ?? "", ""], ...settings });

const isThisMachine = (url) => /^(localhost|127\.|\[::1\])/.test(new URL(url).host);

/** The address under which others can reach the server, if there is one. */
export function publicSite(options) {
  return [location.href, options.url].find((url) => !isThisMachine(url)) ?? null;
}
