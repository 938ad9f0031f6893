// Making a table, and going to it.

import { request } from "./connection.js";
import { noteTable, pathOf, recall } from "./memory.js";

export async function start(settings) {
  const { table, tokens, invitation } = await request("tables", { ...settings, invite: true });
  const token = tokens.find(Boolean);
  noteTable(table, { token, invitation });
  location.assign(pathOf(table, token));
}

/** The person has `seat`, and the opponent all others. */
export function startAgainst({ level, name }, settings = {}, players = 2, seat = 0) {
  const each = (own, theirs) => Array.from({ length: players }, (_, i) => (i === seat ? own : theirs));
  return start({ seats: each("human", level), names: each(recall("name") ?? "", name), ...settings });
}
