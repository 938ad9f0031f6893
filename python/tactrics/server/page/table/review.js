// A finished game's review: the graph of chances, each seat's accuracy, and the better turns.

import { button, byId, chip, fill, html, refill, row, SEATS, svg } from "../base/dom.js";
import { percent, tr } from "../base/language.js";
import { pathOf, remember } from "../base/memory.js";
import { VERDICTS } from "./moves.js";
import { turnText } from "../base/words.js";

const WIDTH = 320, HEIGHT = 72, MARGIN = 5, TURNING_POINTS = 3;

const inLanguage = (texts) => texts?.[document.documentElement.lang];

export class ReviewPanel {
  #parts = {
    title: html("h2"),
    turn: html("div"),
    graph: html("div"),
    seats: html("ul"),
    points: html("div", { class: "lesson" }),
  };
  /** Whether a line that is shown aside is the better turn, and not the reply to the played one. */
  #showsBetter = false;

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
    this.seat = table.seat ?? 0;
    fill(byId("review"), Object.values(this.#parts));
    byId("verdicts").hidden = false;
    byId("table").classList.add("reviewed");
  }

  show() {
    const { review, playback, state } = this.table,
      { title, graph, seats, turn, points } = this.#parts;
    const done = review.turns.length, count = review.chances[0].length;
    const here = this.#here;
    title.classList.toggle("complete", review.is_complete);
    fill(
      title,
      review.is_complete ? tr("Review") : tr("Reviewing turn {done} of {count}…", { done, count }),
    );
    refill(graph, [done, here, this.seat], () => count > 0 && this.#graph(here, count));
    refill(seats, [done, this.seat], () => state.seats.map((_, seat) => this.#summary(seat)));
    refill(
      turn,
      [done, here, this.seat, playback.isAside, this.#showsBetter],
      () => this.#lesson(here),
    );
    refill(points, [done], () => this.#turningPoints());
  }

  /** The place of the turn that is shown, or -1 at the start. */
  get #here() {
    const { turn, steps } = this.table.playback;
    return turn === null ? -1 : turn - steps[1].turn;
  }

  /** What is to be said under the board, if the turn that is shown is a mistake. */
  get advice() {
    const { review, playback } = this.table, turn = review.turns[this.#here];
    if (!turn?.better || playback.isLive) return "";
    if (playback.isAside && this.#showsBetter) {
      const better = turnText(turn.better.map(({ action }) => action));
      return tr("Better was {better}: it {reason}.", {
        better,
        reason: inLanguage(turn.reasons) ?? turn.reason,
      });
    }
    const verdict = tr("Turn {turn}: {verdict}", {
      turn: turn.turn,
      verdict: tr(VERDICTS[turn.verdict]),
    });
    const why = playback.isAside && inLanguage(turn.why);
    return `${verdict}. ${
      why || tr("It gave away {loss} of a win.", { loss: percent(turn.loss) })
    }`;
  }

  /** Plays the turn at that place, and the reply that punishes it. */
  #showWhy(place) {
    const { review, playback } = this.table, { turn, reply = [] } = review.turns[place];
    this.#showsBetter = false;
    playback.playAside(turn, [...playback.steps.filter((step) => step.turn === turn), ...reply]);
  }

  #showBetter(place) {
    const { turn, better } = this.table.review.turns[place];
    this.#showsBetter = true;
    this.table.playback.playAside(turn, better);
  }

  /** The turns that gave most away, whoever played them. */
  #turningPoints() {
    const { review, state } = this.table,
      faults = [...review.turns.entries()].filter(([, turn]) => turn.verdict);
    const worst = faults.sort(([, a], [, b]) => b.loss - a.loss).slice(0, TURNING_POINTS).sort((
      [a],
      [b],
    ) => a - b);
    const entry = ([place, { seat, turn, loss }]) =>
      html(
        "li",
        {},
        button(
          [
            chip(seat, state.seats[seat].colour),
            tr("Turn {turn} gave away {loss}", { turn, loss: percent(loss) }),
          ],
          () => this.#showWhy(place),
          { class: "plain" },
        ),
      );
    return worst.length > 0 &&
      [html("h3", {}, tr("Turning points")), html("ul", {}, worst.map(entry))];
  }

  #retry(place) {
    const { id, welcome, state, playback, review } = this.table,
      { turn, better } = review.turns[place];
    const named = (steps) => steps.map(({ action }) => action).join(" ");
    const actions = (wanted) => named(playback.steps.slice(1).filter(wanted));
    const mistake = {
      start: welcome.start,
      standoff: welcome.standoff,
      better: named(better),
      actions: actions((step) => step.turn < turn),
      played: actions((step) => step.turn === turn),
    };
    remember("retry", {
      mistake,
      colours: state.seats.map(({ colour }) => colour),
      back: `${pathOf(id)}?review=${place}`,
    }, "sessionStorage");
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
    const points = [
      [0, y(even)],
      ...chances.slice(0, review.turns.length).map((c, place) => [x(place), y(c)]),
    ];
    const onclick = (event) => {
      const { left, width } = event.currentTarget.getBoundingClientRect();
      const share = ((event.clientX - left) / width) * (WIDTH / (WIDTH - MARGIN));
      this.goTo(Math.max(0, Math.min(Math.round(share * count) - 1, count - 1)));
    };
    const label = tr("{seat}'s chance", { seat: SEATS[this.seat] }) +
      (typeof chances[here] === "number" ? `: ${percent(chances[here])}` : "");
    return svg(
      "svg",
      {
        class: `graph ${state.seats[this.seat].colour}`,
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": label,
        onclick,
      },
      svg("path", { class: "area", d: `M0 ${HEIGHT}L${points.join("L")}V${HEIGHT}z` }),
      svg("path", { class: "even", d: `M0 ${y(even)}H${WIDTH}` }),
      svg("path", { class: "curve", d: `M${points.join("L")}` }),
      svg("path", { class: "here", d: `M${x(here)} 0V${HEIGHT}` }),
      this.#mistakes(this.seat).map((place) =>
        svg("circle", { cx: x(place), cy: y(chances[place]), r: 3.5 })
      ),
      svg("text", { x: 4, y: 12 }, label),
    );
  }

  #mistakes(seat) {
    return this.table.review.turns.flatMap((
      turn,
      place,
    ) => (turn.seat === seat && turn.verdict ? [place] : []));
  }

  #summary(seat) {
    const { review, state } = this.table, accuracy = review.accuracy[seat];
    const tally = inLanguage(review.tallies)?.[seat] ?? [];
    const text = accuracy === null
      ? tr("No turn yet")
      : [tr("{share} accuracy", { share: percent(accuracy) }), ...tally].join(", ");
    const choose = () => {
      this.seat = seat;
      this.show();
    };
    const attributes = { class: "plain", "aria-pressed": String(seat === this.seat) };
    return html("li", {}, button([chip(seat, state.seats[seat].colour), text], choose, attributes));
  }

  #lesson(here) {
    const { review, playback } = this.table, turn = review.turns[here];
    const mistakes = this.#mistakes(this.seat),
      next = mistakes.find((place) => place > here) ?? mistakes[0];
    const onward = next !== undefined &&
      button(tr("Next mistake"), () => this.#showWhy(next), { class: !turn?.better && "primary" });
    if (!turn?.better) return onward && row(onward);
    const other = playback.isAside && !this.#showsBetter
      ? button(tr("Better turn"), () => this.#showBetter(here))
      : button(tr("Why?"), () => this.#showWhy(here));
    return row(onward, other, button(tr("Try it"), () => this.#retry(here), { class: "primary" }));
  }
}
