// The first page: one tap to a game, and the games that this browser has.

import { Board } from "../board/board.js";
import { request } from "../base/connection.js";
import { button, byId, fill, guarded, html, portrait, reveal } from "../base/dom.js";
import { tr, trn } from "../base/language.js";
import { knownTables, noteTable, pathOf } from "../base/memory.js";
import { dueMistakes, fittingOpponent, profile, standing } from "../base/profile.js";
import { Shape } from "../board/shape.js";
import { start, startAgainst } from "../base/starting.js";

const RECENT_TABLES = 8, MOST_ASKED = 40;

function stateOf({ names, in_hand, winner, ending, time_left, is_shared }, seat) {
  const isOwn = Number.isInteger(seat) && !is_shared;
  if (in_hand === seat && isOwn) {
    return time_left ? tr("Your turn, {time} left", { time: time_left }) : tr("Your turn");
  }
  if (in_hand !== null) return tr("{name} to move", { name: names[in_hand] });
  if (winner !== null && isOwn) return winner === seat ? tr("You won") : tr("You lost");
  return ending || tr("A record");
}

/** The latest games, and any older one that was still going on when it was last seen. */
async function showGames() {
  const known = knownTables().filter(({ title }) => title);
  const asked = known.filter(({ is_over }, i) => i < RECENT_TABLES || !is_over).slice(
    0,
    MOST_ASKED,
  );
  if (!asked.length) return;
  const { tables } = await request("summaries", { tables: asked.map(({ id }) => id) });
  asked.forEach(({ id, at }, i) =>
    noteTable(id, { at, is_over: (tables[i]?.in_hand ?? null) === null })
  );
  const games = asked.map((table, i) => ({ ...table, summary: tables[i] })).filter(({ summary }) =>
    summary
  );
  const isDue = ({ summary, seat }) =>
    summary.in_hand !== null && summary.in_hand === seat && !summary.is_shared;
  const entry = (game) =>
    html(
      "li",
      {},
      html(
        "a",
        { href: pathOf(game.id) },
        html("span", { dir: "auto" }, game.summary.names.join(" – ")),
        html("span", { class: isDue(game) ? "due" : "note" }, stateOf(game.summary, game.seat)),
      ),
    );
  const lists = {
    due: games.filter(isDue),
    recent: games.filter((game) => !isDue(game)).slice(0, RECENT_TABLES),
  };
  for (const [id, listed] of Object.entries(lists)) {
    fill(byId(id).lastElementChild, listed.map(entry));
    byId(id).hidden = !listed.length;
  }
}

function showOpponents({ opponents, hosted }) {
  const { beaten } = standing();
  const entry = (opponent) => {
    const { level, name, rating, manner } = opponent;
    const mark = beaten.includes(level) && html("span", { class: "beaten" }, ` ✓ ${tr("beaten")}`);
    const face = [
      manner ? portrait(level) : html("span", { class: "portrait" }),
      html("span", {}, html("b", {}, name), mark),
      html("span", {}, rating ?? ""),
      html("span", { class: "note" }, manner ?? tr("a bot of this server's owner")),
    ];
    return html("li", {}, button(face, guarded(() => startAgainst(opponent)), { class: "plain" }));
  };
  fill(byId("opponents").lastElementChild, [...hosted, ...opponents].map(entry));
}

function offerSharing() {
  const [door, choice] = [byId("play-shared"), byId("sharing")];
  const table = (people) =>
    guarded(() => start({ seats: Array(people).fill("human"), shared: true }));
  fill(
    choice.lastElementChild,
    [2, 3, 4, 5, 6].map((people) => button(String(people), table(people))),
  );
  door.addEventListener("click", () => {
    choice.hidden = !choice.hidden;
    door.setAttribute("aria-expanded", String(!choice.hidden));
  });
}

function puzzlesSubtitle() {
  const due = dueMistakes().length, { streak } = profile();
  if (due) return trn("{count} mistake to practise", "{count} mistakes to practise", due);
  return streak ? tr("Streak: {streak}", { streak }) : tr("A new one every day");
}

export async function show(options) {
  const opponent = fittingOpponent(options), learned = profile().lessons.length;
  const subtitles = {
    "play-computer": [portrait(opponent.level), opponent.name],
    "to-learn": learned
      ? trn("{count} lesson done", "{count} lessons done", learned)
      : tr("In five minutes"),
    "to-puzzles": puzzlesSubtitle(),
  };
  for (const [id, text] of Object.entries(subtitles)) fill(byId(id).lastElementChild, text);
  byId("play-computer").addEventListener("click", guarded(() => startAgainst(opponent)));
  byId("play-quick").addEventListener(
    "click",
    guarded(() => startAgainst(opponent, options.quick_game)),
  );
  offerSharing();
  showOpponents(options);
  const board = new Board(byId("welcome"), new Shape(options));
  board.setSeats(options.colours, options.start.targets);
  board.show(options.start.step);
  reveal("home");
  await showGames();
}
