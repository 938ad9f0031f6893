// The lessons, one after another.

import { request } from "../base/connection.js";
import { button, card, guarded, html, link } from "../base/dom.js";
import { tr } from "../base/language.js";
import { fillSide } from "../base/layout.js";
import { Practice } from "./practice.js";
import { fittingOpponent, profile, record } from "../base/profile.js";
import { startAgainst } from "../base/starting.js";
import { legible } from "../base/words.js";

const isDone = (number) => profile().lessons.includes(number);

class Lessons extends Practice {
  number = 0;

  constructor(options, { lessons, courses }) {
    super(options, tr("Learn"));
    this.lessons = lessons;
    this.courses = courses;
    /** The lessons' numbers in the order in which they are taught. */
    this.order = courses.flatMap((course) => course.lessons);
  }

  open(number) {
    this.number = number;
    this.solution = this.lessons[number].solution;
    history.replaceState(null, "", `?lesson=${number + 1}`);
    return this.begin({ start: this.lessons[number].start, lesson: number });
  }

  get advice() {
    const { verdict, meter } = this.view, said = verdict ? tr("Well done!") : super.advice;
    return meter ? `${meter}. ${said}` : said;
  }

  #opening(number) {
    return () => this.later(() => this.open(number));
  }

  #list() {
    const entry = (number) => {
      const attributes = { class: "plain", "aria-current": number === this.number && "step" };
      return html(
        "li",
        {},
        button(
          [isDone(number) && "✓ ", this.lessons[number].title],
          this.#opening(number),
          attributes,
        ),
      );
    };
    return this.courses.map((
      { title, lessons },
    ) => [html("h3", {}, title), html("ul", { class: "choices" }, lessons.map(entry))]);
  }

  #showTask() {
    const { number, order } = this,
      { title, text } = this.lessons[number],
      place = order.indexOf(number);
    const play = button(
      tr("Play the computer"),
      guarded(() => startAgainst(fittingOpponent(this.options))),
    );
    const onward = place + 1 < order.length
      ? button(tr("Next lesson"), this.#opening(order[place + 1]))
      : play;
    onward.classList.add("primary");
    const heading = tr("{number} of {count}: {title}", {
      number: place + 1,
      count: order.length,
      title,
    });
    const paragraphs = text.split("\n\n").map((paragraph) => html("p", {}, legible(paragraph)));
    fillSide({
      task: card(heading, this.view.verdict ? onward : paragraphs),
      extras: card(
        tr("Lessons"),
        this.#list(),
        onward !== play && play,
        link(tr("Rules"), "/rules"),
      ),
    });
    if (this.view.verdict) onward.focus({ preventScroll: true });
  }

  arrived() {
    const { number } = this;
    if (!this.view.verdict || isDone(number)) return this.#showTask();
    this.later(() => record({ type: "lesson", number }).finally(() => this.#showTask()));
  }
}

export async function show(options) {
  const board = new Lessons(options, await request("lessons"));
  const asked = Number(new URLSearchParams(location.search).get("lesson")) - 1;
  await board.open(
    board.lessons[asked] ? asked : (board.order.find((number) => !isDone(number)) ?? 0),
  );
}
