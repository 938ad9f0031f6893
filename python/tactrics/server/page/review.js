// A finished game's review: the graph of chances, each seat's accuracy, and the better turns.

import { SEATS, button, byId, chip, fill, html, refill, row, svg } from "./dom.js";
import { percent, tr } from "./language.js";
import { pathOf, remember } from "./memory.js";
import { VERDICTS } from "./moves.js";

const WIDTH = 320, HEIGHT = 96, MARGIN = 5, TURNING_POINTS = 3;
const GLYPHS = { slow: "?!", inaccuracy: "?!", mistake: "?", blunder: "??" };

export class ReviewPanel {
  #parts = { title: html("h2"), graph: html("div"), seats: html("ul"), turn: html("div", { class: "lesson" }), points: html("div", { class: "lesson" }) };

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
    this.seat = table.seat ?? 0;
    fill(byId("review"), Object.values(this.#parts));
    byId("verdicts").hidden = false;
    byId("table").classList.add("reviewed");
  }

  show() {
    const { review, playback, state } = this.table, { title, graph, seats, turn, points } = this.#parts;
    const done = review.turns.length, count = review.chances[0].length;
    const here = playback.turn === null ? -1 : playback.turn - playback.steps[1].turn;
    fill(title, review.is_complete ? tr("Review") : tr("Reviewing turn {done} of {count}…", { done, count }));
    refill(graph, [done, here, this.seat], () => count > 0 && this.#graph(here, count));
    refill(seats, [done, this.seat], () => state.seats.map((_, seat) => this.#summary(seat)));
    refill(turn, [done, here, this.seat, playback.isAside], () => this.#lesson(here));
    refill(points, [done], () => this.#turningPoints());
  }

  /** On a phone the board is far above the review's buttons. */
  #showBoard() {
    byId("board").scrollIntoView({ block: "nearest" });
  }

  /** The turns that gave most away, whoever played them. */
  #turningPoints() {
    const { review, state } = this.table, faults = [...review.turns.entries()].filter(([, turn]) => turn.verdict);
    const worst = faults.sort(([, a], [, b]) => b.loss - a.loss).slice(0, TURNING_POINTS).sort(([a], [b]) => a - b);
    const entry = ([place, { seat, turn, loss }]) =>
      html("li", {}, button([chip(seat, state.seats[seat].colour), tr("Turn {turn} gave away {loss}", { turn, loss: percent(loss) })], () => this.goTo(place), { class: "plain" }));
    return worst.length > 0 && [html("h3", {}, tr("Turning points")), html("ul", {}, worst.map(entry))];
  }

  #retry(place) {
    const { id, welcome, state, playback, review } = this.table, { turn, better } = review.turns[place];
    const actions = (wanted) => playback.steps.slice(1).filter(wanted).map(({ action }) => action);
    const { start, standoff, max_turns } = welcome, colours = state.seats.map(({ colour }) => colour);
    const task = { line: { start, standoff, max_turns }, turn, colours, back: `${pathOf(id)}?review=${place}`, better: better.map(({ action }) => action) };
    remember("retry", { ...task, actions: actions((step) => step.turn < turn), played: actions((step) => step.turn === turn) }, "sessionStorage");
    location.assign("/retry");
  }

  goTo(place) {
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
      this.goTo(Math.max(0, Math.min(Math.round(share * count) - 1, count - 1)));
    };
    const label = tr("{seat}'s chance", { seat: SEATS[this.seat] }) + (typeof chances[here] === "number" ? `: ${percent(chances[here])}` : "");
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
    const glyphs = this.#mistakes(seat).map((place) => GLYPHS[review.turns[place].verdict]);
    const counts = [...new Set(glyphs)].map((glyph) => `${glyphs.filter((other) => other === glyph).length} × ${glyph}`);
    const text = accuracy === null ? tr("No turn yet") : [tr("{share} accuracy", { share: percent(accuracy) }), ...counts.sort()].join(" · ");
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
    const onward = next !== undefined && button(tr("{seat}'s next mistake", { seat: SEATS[this.seat] }), () => this.goTo(next));
    if (!turn?.better) return onward;
    const reason = turn.reasons?.[document.documentElement.lang] ?? turn.reason, better = turn.better.map((step) => step.action).join(" ");
    const said = tr("Turn {turn}: {verdict}. It gave away {loss} of a win.", { turn: turn.turn, verdict: tr(VERDICTS[turn.verdict]), loss: percent(turn.loss) });
    const showing = (change) => () => {
      change();
      this.#showBoard();
    };
    const aside = playback.isAside
      ? button(tr("Show what was played"), showing(() => this.goTo(here)))
      : button(tr("Show the better turn"), showing(() => playback.playAside(turn.turn, turn.better)));
    return [
      onward,
      html("p", {}, said, playback.isAside && ` ${tr("Better was {better}: it {reason}.", { better, reason })}`),
      row(button(tr("Find the better turn"), () => this.#retry(here), { class: "primary" }), aside),
    ];
  }
}
