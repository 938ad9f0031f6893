// The rating, and how it has gone.

import { button, card, fill, guarded, html, reveal, svg } from "./dom.js";
import { tr, trn } from "./language.js";
import { fittingOpponent, ratedGames, ratingText } from "./rating.js";
import { startAgainst } from "./starting.js";

const WIDTH = 420, HEIGHT = 220, LEFT = 38, MARGIN = 12;

/** The rating after each game, within its 95% band. */
function plot(games) {
  const edge = (side) => games.map(({ value, deviation }) => value + 2 * side * deviation);
  const [low, high] = [Math.min(...edge(-1)), Math.max(...edge(1))], step = high - low > 900 ? 400 : high - low > 400 ? 200 : 50;
  const x = (i) => LEFT + (WIDTH - LEFT - MARGIN) * (games.length > 1 ? i / (games.length - 1) : 0.5);
  const y = (value) => MARGIN + ((high - value) / (high - low)) * (HEIGHT - 2 * MARGIN);
  const points = (values) => values.map((value, i) => [x(i), y(value)]), own = points(games.map(({ value }) => value));
  const ticks = Array.from({ length: Math.floor(high / step) - Math.ceil(low / step) + 1 }, (_, i) => (Math.ceil(low / step) + i) * step);
  return svg(
    "svg",
    { class: "graph rating", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": tr("Your rating after each game") },
    svg("path", { class: "area", d: `M${[...points(edge(1)), ...points(edge(-1)).reverse()].join("L")}z` }),
    ticks.map((tick) => [svg("path", { class: "even", d: `M${LEFT} ${y(tick)}H${WIDTH}` }), svg("text", { x: 4, y: y(tick) + 3 }, String(tick))]),
    svg("path", { class: "curve", d: `M${own.join("L")}` }),
    own.slice(-60).map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  );
}

export function show(options) {
  const games = ratedGames(), opponent = fittingOpponent(options);
  const standing = games.length
    ? [html("p", { class: "figure" }, ratingText(games.at(-1))), plot(games), html("p", {}, trn("After {count} rated game.", "After {count} rated games.", games.length))]
    : html("p", {}, tr("You have no rated game yet."));
  const how = tr("A game against the computer is rated if it has two seats and the rulebook's start, and you take no hint and no turn back. The second number is the 95% margin. Only this browser keeps your rating.");
  const play = button(tr("Play {name}, rated {rating}", opponent), guarded(() => startAgainst(opponent)), { class: "primary" });
  fill(reveal("text", tr("Your rating")), html("h1", {}, tr("Your rating")), card(null, standing, play, html("p", { class: "note" }, how)));
}
