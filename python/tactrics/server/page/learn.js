// The lessons, one after another.

import { request } from "./connection.js";
import { button, byId, card, fill, guarded, html, link } from "./dom.js";
import { tr } from "./language.js";
import { recall, remember } from "./memory.js";
import { Practice } from "./practice.js";
import { fittingOpponent } from "./rating.js";
import { startAgainst } from "./starting.js";

const done = () => recall("lessons") ?? [];

class Course extends Practice {
  number = 0;

  constructor(options, lessons) {
    super(options, tr("Learn"));
    this.lessons = lessons;
  }

  open(number) {
    this.number = number;
    this.solution = this.lessons[number].solution;
    history.replaceState(null, "", `?lesson=${number + 1}`);
    return this.begin({ start: this.lessons[number].start, lesson: number });
  }

  get advice() {
    return this.view.verdict ? tr("Well done!") : super.advice;
  }

  arrived() {
    const { lessons, number } = this, { title, text } = lessons[number], isDone = this.view.verdict;
    if (isDone) remember("lessons", [...new Set([...done(), number])]);
    const opening = (other) => () => this.later(() => this.open(other));
    const play = button(tr("Play the computer"), guarded(() => startAgainst(fittingOpponent(this.options))));
    const onward = number + 1 < lessons.length ? button(tr("Next lesson"), opening(number + 1)) : play;
    onward.classList.add("primary");
    const entry = (lesson, i) =>
      html("li", {}, button([done().includes(i) ? "✓ " : "", lesson.title], opening(i), { class: "plain", "aria-current": i === number && "step" }));
    const heading = tr("{number} of {count}: {title}", { number: number + 1, count: lessons.length, title });
    const task = card(heading, isDone ? onward : text.split("\n\n").map((paragraph) => html("p", {}, paragraph)));
    task.id = "task";
    fill(byId("side"), task, card(tr("Lessons"), html("ul", { class: "choices" }, lessons.map(entry)), onward !== play && play, link(tr("Rules"), "/rules")));
    if (isDone) onward.focus({ preventScroll: true });
  }
}

export async function show(options) {
  const { lessons } = await request("lessons"), asked = Number(new URLSearchParams(location.search).get("lesson")) - 1;
  await new Course(options, lessons).open(lessons[asked] ? asked : Math.max(lessons.findIndex((_, i) => !done().includes(i)), 0));
}
