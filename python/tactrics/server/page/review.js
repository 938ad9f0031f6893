// A finished game's review: the graph of chances, each seat's accuracy, and the better turns.

import { SEATS, button, byId, chip, counted, fill, html, refill, svg } from "./dom.js";

const WIDTH = 320, HEIGHT = 96, MARGIN = 5;

const percent = (share) => `${Math.round(100 * share)}%`;

export class ReviewPanel {
  #parts = { title: html("h2"), graph: html("div"), seats: html("ul"), turn: html("div", { class: "lesson" }) };

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
    this.seat = table.seat ?? 0;
    fill(byId("review"), Object.values(this.#parts)).hidden = false;
  }

  show() {
    const { review, playback, state } = this.table, { title, graph, seats, turn } = this.#parts;
    const done = review.turns.length, count = review.chances[0].length;
    const here = playback.turn === null ? -1 : playback.turn - playback.steps[1].turn;
    fill(title, review.is_complete ? "Review" : `Reviewing turn ${done} of ${count}…`);
    refill(graph, [done, here, this.seat], () => count > 0 && this.#graph(here, count));
    refill(seats, [done, this.seat], () => state.seats.map((_, seat) => this.#summary(seat)));
    refill(turn, [done, here, this.seat, playback.isAside], () => this.#lesson(here));
  }

  #goTo(place) {
    const { steps } = this.table.playback;
    this.table.playback.goTo(steps.findLastIndex((step) => step.turn === steps[1].turn + place));
  }

  #graph(here, count) {
    const { review, state } = this.table, even = 1 / state.seats.length;
    const x = (place) => ((place + 1) / count) * (WIDTH - MARGIN);
    const y = (chance) => MARGIN + (1 - chance) * (HEIGHT - 2 * MARGIN);
    const chances = review.chances[this.seat];
    const points = [[0, y(even)], ...chances.slice(0, review.turns.length).map((c, place) => [x(place), y(c)])];
    const onclick = (event) => {
      const { left, width } = event.currentTarget.getBoundingClientRect();
      const share = ((event.clientX - left) / width) * (WIDTH / (WIDTH - MARGIN));
      this.#goTo(Math.max(0, Math.min(Math.round(share * count) - 1, count - 1)));
    };
    const label = `${SEATS[this.seat]}'s chance${typeof chances[here] === "number" ? `: ${percent(chances[here])}` : ""}`;
    return svg(
      "svg",
      { class: `graph ${state.seats[this.seat].colour}`, viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label, onclick },
      svg("path", { class: "area", d: `M0 ${HEIGHT}L${points.join("L")}V${HEIGHT}z` }),
      svg("path", { class: "even", d: `M0 ${y(even)}H${WIDTH}` }),
      svg("path", { class: "curve", d: `M${points.join("L")}` }),
      svg("path", { class: "here", d: `M${x(here)} 0V${HEIGHT}` }),
      this.#mistakes(this.seat).map((place) => svg("circle", { cx: x(place), cy: y(chances[place]), r: 3.5 })),
      svg("text", { x: 4, y: 12 }, label),
    );
  }

  #mistakes(seat) {
    return this.table.review.turns.flatMap((turn, place) => (turn.seat === seat && turn.verdict ? [place] : []));
  }

  #summary(seat) {
    const { review, state } = this.table, accuracy = review.accuracy[seat];
    const verdicts = this.#mistakes(seat).map((place) => review.turns[place].verdict);
    const counts = [...new Set(verdicts)].sort().map((verdict) =>
      counted(verdicts.filter((other) => other === verdict).length, verdict).replace("cys", "cies"),
    );
    const text = accuracy === null ? "No turn yet" : [`${percent(accuracy)} accuracy`, ...counts].join(", ");
    const choose = () => {
      this.seat = seat;
      this.show();
    };
    const attributes = { class: "plain", "aria-pressed": String(seat === this.seat) };
    return html("li", {}, button([chip(seat, state.seats[seat].colour), text], choose, attributes));
  }

  #lesson(here) {
    const { review, playback } = this.table, turn = review.turns[here];
    const mistakes = this.#mistakes(this.seat), next = mistakes.find((place) => place > here) ?? mistakes[0];
    const better = turn?.better?.map((step) => step.action).join(" ");
    const said = `Turn ${turn?.turn}: ${turn?.verdict}. It gave away ${percent(turn?.loss)} of a win. Better was ${better}: ${turn?.reason}.`;
    const aside = playback.isAside
      ? button("Show what was played", () => this.#goTo(here))
      : button("Show the better turn", () => playback.playAside(turn.turn, turn.better), { class: "primary" });
    return [
      html(
        "div",
        { class: "row" },
        next !== undefined && button(`${SEATS[this.seat]}'s next mistake`, () => this.#goTo(next)),
        review.turning_point !== null && button("Turning point", () => this.#goTo(review.turning_point)),
      ),
      better && [html("p", {}, said), aside],
    ];
  }
}
