// The rating, how it has gone, and all progress as a file.

import { button, card, download, fill, guarded, html, reveal, row, svg } from "../base/dom.js";
import { tr, trn } from "../base/language.js";
import { fittingOpponent, profile, record, standing } from "../base/profile.js";
import { startAgainst } from "../base/starting.js";

const WIDTH = 420, HEIGHT = 220, LEFT = 38, MARGIN = 12, MOST_BYTES = 2000000;

/** The rating after each game, within its 95% band. */
function plot(games) {
  const edge = (side) => games.map(([value, deviation]) => value + 2 * side * deviation);
  const [low, high] = [Math.min(...edge(-1)), Math.max(...edge(1))],
    step = high - low > 900 ? 400 : high - low > 400 ? 200 : 50;
  const x = (i) =>
    LEFT + (WIDTH - LEFT - MARGIN) * (games.length > 1 ? i / (games.length - 1) : 0.5);
  const y = (value) => MARGIN + ((high - value) / (high - low)) * (HEIGHT - 2 * MARGIN);
  const points = (values) => values.map((value, i) => [x(i), y(value)]),
    own = points(games.map(([value]) => value));
  const ticks = Array.from(
    { length: Math.floor(high / step) - Math.ceil(low / step) + 1 },
    (_, i) => (Math.ceil(low / step) + i) * step,
  );
  return svg(
    "svg",
    {
      class: "graph rating",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": tr("Your rating after each game"),
    },
    svg("path", {
      class: "area",
      d: `M${[...points(edge(1)), ...points(edge(-1)).reverse()].join("L")}z`,
    }),
    ticks.map((
      tick,
    ) => [
      svg("path", { class: "even", d: `M${LEFT} ${y(tick)}H${WIDTH}` }),
      svg("text", { x: 4, y: y(tick) + 3 }, String(tick)),
    ]),
    svg("path", { class: "curve", d: `M${own.join("L")}` }),
    own.slice(-60).map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  );
}

function files(options, notice) {
  const load = guarded(async () => {
    if (file.files[0].size > MOST_BYTES) {
      throw new Error(tr("This file is too large to be one of progress."));
    }
    await record({ type: "file", text: await file.files[0].text() });
    show(options, tr("The file's progress has been added to yours."));
  });
  const file = html("input", {
    id: "progress-file",
    type: "file",
    onchange: () => file.files[0] && load(),
  });
  const save = () =>
    download(
      "tactrics-progress.json",
      JSON.stringify({ "tactrics-profile": 1, ...profile() }, null, 1),
    );
  return card(
    tr("Take your progress along"),
    html(
      "p",
      { class: "note" },
      tr(
        "Only this browser keeps it. Another browser or the terminal game can load it from a file, and loses none of its own.",
      ),
    ),
    row(button(tr("Save progress as a file"), save)),
    html("label", {}, tr("Load progress from a file"), file),
    html("p", { role: "status" }, notice),
  );
}

export async function show(options, notice = "") {
  // The stored words for the rating may be old, or in another language.
  if (profile().history.length) await record({ type: "mistakes", mistakes: [] });
  const games = profile().history, opponent = fittingOpponent(options);
  const rating = games.length
    ? [
      html("p", { class: "figure" }, standing().rating),
      plot(games),
      html("p", {}, trn("After {count} rated game.", "After {count} rated games.", games.length)),
    ]
    : html("p", {}, tr("You have no rated game yet."));
  const how = tr(
    "A game against the computer is rated if it has two seats and the rulebook's start, and you take no hint and no turn back. The shaded band shows how far off the rating may still be.",
  );
  const play = button(
    tr("Play {name}, rated {rating}", opponent),
    guarded(() => startAgainst(opponent)),
    { class: "primary" },
  );
  fill(
    reveal("text", tr("Your rating")),
    html("h1", {}, tr("Your rating")),
    card(null, rating, play, html("p", { class: "note" }, how)),
    files(options, notice),
  );
}
