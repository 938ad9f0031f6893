// Puzzles: one's own mistakes first, then today's, and then ones that grow harder with each success.

import { request } from "../base/connection.js";
import { button, card, html, link, row, SEATS } from "../base/dom.js";
import { tr } from "../base/language.js";
import { fillSide } from "../base/layout.js";
import { Practice } from "./practice.js";
import { dueMistakes, profile, record } from "../base/profile.js";

const today = () => new Date().toLocaleDateString("sv");

class Puzzles extends Practice {
  #puzzle = null;
  #series = "tactics";
  #day = null;
  #counts = true;
  /** Why the try on the board has failed. */
  #why = "";
  /** The seat that the person plays. */
  mover = 0;

  async pose(series, day = null) {
    const seed = Math.floor(Math.random() * 2 ** 32);
    this.#puzzle = await request("puzzle", {
      series,
      day,
      seed,
      rank: profile().ranks[series] ?? 0,
    });
    [this.#series, this.#day, this.solution] = [series, day, this.#puzzle.solution];
    this.#counts = !day || day !== profile().daily;
    await this.begin({ start: this.#puzzle.start, puzzle: this.#puzzle.puzzle });
  }

  /** Only the first try counts. */
  async #count(isSolved) {
    if (!this.#counts) return;
    this.#counts = false;
    const series = this.#day ? "daily" : this.#series;
    await record({
      type: "puzzle",
      series,
      day: this.#day ?? "",
      start: this.#puzzle.start,
      is_solved: isSolved,
    });
  }

  /** A hint fails the puzzle at once, so that leaving cannot hide it. */
  async askHint() {
    await this.#count(false);
    this.#showTask();
    await super.askHint();
  }

  get advice() {
    if (this.view.verdict === null) return super.advice;
    return this.view.verdict ? tr("Solved!") : `${tr("Not quite.")} ${this.#why}`;
  }

  async #finish(isSolved) {
    await this.#count(isSolved);
    const { why = "", reply = [] } = isSolved
      ? {}
      : await request("refutation", { ...this.line, actions: this.actions });
    this.#why = why ?? "";
    this.#showTask().focus({ preventScroll: true });
    this.changed();
    await this.demonstrate(reply);
  }

  /** Gives the button that the person is likeliest to want. */
  #showTask() {
    const { verdict } = this.view,
      { goal, theme, rating, series } = this.#puzzle,
      { streak, best_streak } = profile();
    const posing = (...wish) => () => this.later(() => this.pose(wish[0], wish[1]));
    const next = button(tr("Next puzzle"), posing(this.#series), { class: verdict && "primary" });
    const again = button(tr("Try again"), () => this.later(() => this.go([])), {
      class: "primary",
    });
    const title = tr("{theme}, rated {rating}", {
      theme: this.#day ? tr("The puzzle of the day") : theme,
      rating,
    });
    const task = card(
      title,
      html(
        "p",
        {},
        tr("You are {seat}.", { seat: SEATS[this.mover] }),
        " ",
        html("b", {}, `${goal}.`),
      ),
    );
    const due = dueMistakes().length;
    const themes = Object.entries(series).map(([name, text]) =>
      html(
        "li",
        {},
        button(text, posing(name), {
          class: "plain",
          "aria-current": !this.#day && name === this.#series && "true",
        }),
      )
    );
    fillSide({
      task,
      panel: [
        row(verdict === false && again, next),
        html(
          "p",
          { id: "streak" },
          tr("Streak: {streak} (best {best})", { streak, best: best_streak }),
        ),
      ],
      extras: card(
        tr("Themes"),
        html("ul", { class: "choices" }, themes),
        row(
          button(tr("The puzzle of the day"), posing("tactics", today())),
          due > 0 && link(tr("Your own mistakes: {count} due", { count: due }), "/retry?due"),
        ),
        html("p", { class: "note" }, tr("A hint ends your streak.")),
      ),
    });
    return verdict ? next : again;
  }

  arrived() {
    if (!this.actions.length) this.mover = this.view.mover;
    this.#why = "";
    this.#showTask();
    const { verdict } = this.view;
    if (verdict !== null) this.later(() => this.#finish(verdict));
  }
}

/** A newcomer starts with an easy one. */
export function show(options) {
  const series = new URLSearchParams(location.search).get("series"),
    { best_streak, daily } = profile();
  if (!series && dueMistakes().length) return location.replace("/retry?due");
  const day = !series && best_streak && daily !== today() ? today() : null;
  return new Puzzles(options, tr("Puzzles")).pose(series ?? "tactics", day);
}
