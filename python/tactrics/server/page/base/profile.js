// The person's progress. This browser keeps it, and the server counts each event into it.

import { request } from "./connection.js";
import { noteTable, recall, remember } from "./memory.js";

const NEW_PROFILE = {
  ranks: {},
  streak: 0,
  best_streak: 0,
  daily: "",
  history: [],
  lessons: [],
  mistakes: [],
};

/** It has the form of the terminal's profile, which docs/code/formats.md defines. */
export const profile = () => ({ ...NEW_PROFILE, ...recall("progress")?.profile });

/** What the server has made of the profile: the fitting `opponent`, those `beaten`, and the `rating`. */
export const standing = () => ({ beaten: [], ...recall("progress")?.standing });

/** Counts an event, unless it `isCounted` by then, and gives any news. */
export async function record(event, isCounted = () => false) {
  while (!isCounted()) {
    const before = recall("progress");
    const { profile, standing, news } = await request("progress", {
      profile: before?.profile,
      event,
    });
    // If another event or another tab was quicker, this one is counted again on top of it.
    if (JSON.stringify(recall("progress")) === JSON.stringify(before)) {
      remember("progress", { profile, standing });
      return news;
    }
  }
  return null;
}

/** Takes in the rating, puzzles and lessons that a browser has under keys of their own. */
export async function migrate() {
  const old = { rating: recall("rating"), puzzles: recall("puzzles"), lessons: recall("lessons") };
  if (recall("migrated") || !Object.values(old).some(Boolean)) return;
  const rating = Array.isArray(old.rating)
    ? old.rating.filter((game) => Number.isFinite(game?.value))
    : null;
  await record({ type: "old", ...old, rating }, () => recall("migrated"));
  remember("migrated", true);
}

/** Counts a table's game once. The news is the new `rating` in words, and the `next` opponent. */
export async function countGame(table) {
  const counted = () => recall(`table/${table}`)?.rated;
  const news = await record({ type: "game", table }, counted);
  if (news) noteTable(table, { rated: news });
  return counted() ?? news;
}

export const opponentOf = ({ opponents }, level) =>
  opponents.find((opponent) => opponent.level === level);

/** The opponent who gives the most even game. */
export const fittingOpponent = (options) =>
  opponentOf(options, standing().opponent) ?? opponentOf(options, options.first_opponent);

/** The longest due first. */
export function dueMistakes() {
  const due = profile().mistakes.filter(({ due }) => due !== null && due <= Date.now() / 1000);
  return due.sort((a, b) => a.due - b.due);
}
