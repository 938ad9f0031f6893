// The first page: one tap to a game, and the games that this browser has.

import { Board } from "./board.js";
import { request } from "./connection.js";
import { button, byId, fill, guarded, html, reveal } from "./dom.js";
import { tr, trn } from "./language.js";
import { knownTables, pathOf, recall } from "./memory.js";
import { fittingOpponent } from "./rating.js";
import { Shape } from "./shape.js";
import { start, startAgainst } from "./starting.js";

const RECENT_TABLES = 8;

function standing({ names, in_hand, winner, ending }, seat) {
  if (in_hand !== null) return in_hand === seat ? tr("Your turn") : tr("{name} to move", { name: names[in_hand] });
  if (winner !== null && Number.isInteger(seat)) return winner === seat ? tr("You won") : tr("You lost");
  return ending || tr("A record");
}

async function showGames() {
  const known = knownTables().filter(({ title }) => title).slice(0, RECENT_TABLES);
  if (!known.length) return;
  const { tables } = await request("summaries", { tables: known.map(({ id }) => id) });
  const games = known.map((table, i) => ({ ...table, summary: tables[i] })).filter(({ summary }) => summary);
  const isDue = ({ summary, seat }) => summary.in_hand !== null && summary.in_hand === seat;
  const entry = (game) =>
    html("li", {}, html("a", { href: pathOf(game.id) },
      html("span", { dir: "auto" }, game.summary.names.join(" – ")),
      html("span", { class: isDue(game) ? "due" : "note" }, standing(game.summary, game.seat))));
  fill(byId("recent").lastElementChild, games.sort((a, b) => Number(isDue(b)) - Number(isDue(a))).map(entry));
  byId("recent").hidden = !games.length;
}

function showOpponents({ opponents }) {
  const entry = (opponent) => {
    const face = [html("b", {}, opponent.name), html("span", {}, opponent.rating ?? ""), html("span", { class: "note" }, opponent.manner)];
    return html("li", {}, button(face, guarded(() => startAgainst(opponent)), { class: "plain" }));
  };
  fill(byId("opponents").lastElementChild, opponents.map(entry));
}

export async function show(options) {
  const opponent = fittingOpponent(options), streak = recall("puzzles")?.streak, learned = recall("lessons")?.length;
  const subtitles = {
    "play-computer": tr("{name}, rated {rating}", opponent),
    "to-learn": learned ? trn("{count} lesson done", "{count} lessons done", learned) : tr("In five minutes"),
    "to-puzzles": streak ? tr("Streak: {streak}", { streak }) : tr("A new one every day"),
  };
  for (const [id, text] of Object.entries(subtitles)) fill(byId(id).lastElementChild, text);
  byId("play-computer").addEventListener("click", guarded(() => startAgainst(opponent)));
  byId("play-friend").addEventListener("click", guarded(() => start({ names: [recall("name") ?? "", ""] })));
  showOpponents(options);
  const board = new Board(byId("welcome"), new Shape(options));
  board.setSeats(options.colours, options.start.targets);
  board.show(options.start.step);
  reveal("home");
  await showGames();
}
