// The person's rating. This browser keeps it, and the server only does the sums.

import { request } from "./connection.js";
import { noteTable, recall, remember } from "./memory.js";

const FIRST_RATING = 700, DAY_MS = 86400000, LONGEST_HISTORY = 2000;

/** @returns {{ at: number, level: string, score: number, value: number, deviation: number, volatility: number }[]} */
export function ratedGames() {
  const games = recall("rating");
  return Array.isArray(games) ? games.filter((game) => Number.isFinite(game?.value)) : [];
}

export const ratingText = ({ value, deviation }) => `${Math.round(value)} ± ${Math.round(2 * deviation)}`;

/** The numbered level that gives the most even game: of two, the stronger. */
export function fittingOpponent({ opponents }) {
  const own = ratedGames().at(-1)?.value ?? FIRST_RATING, away = ({ rating }) => Math.abs(rating - own);
  return opponents.filter(({ level }) => level.startsWith("level")).sort((a, b) => away(a) - away(b) || b.rating - a.rating)[0];
}

/** Counts a table's game once, and gives the new rating with its change. `score` is in half points. */
export async function countGame(table, level, score) {
  const counted = () => recall(`table/${table}`)?.rated;
  if (counted()) return counted();
  const last = ratedGames().at(-1), days = last ? Math.max(Date.now() - last.at, 0) / DAY_MS : 0;
  const rating = await request("rating", { ...last, days, level, score });
  // Another tab may have counted it meanwhile.
  if (counted()) return counted();
  const rated = { ...rating, change: rating.value - (last?.value ?? FIRST_RATING) };
  remember("rating", [...ratedGames().slice(-LONGEST_HISTORY), { ...rating, at: Date.now(), level, score }]);
  noteTable(table, { rated });
  return rated;
}
