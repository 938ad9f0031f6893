// A hint in two steps: first where to look, and then the turn.

import { tr } from "../base/language.js";
import { parts } from "./shape.js";
import { turnText } from "../base/words.js";

export class Hint {
  #steps = 1;

  /** `past` are the actions before it, and `reason` may say what its `turn` achieves. */
  constructor(past, turn, reason = null) {
    this.past = past;
    this.turn = turn;
    this.reason = reason;
  }

  tellMore() {
    this.#steps++;
  }

  /** What is left of it after `actions`. There is nothing if they have gone another way. */
  rest(actions) {
    const planned = [...this.past, ...this.turn];
    return actions.length >= this.past.length && actions.every((action, i) => action === planned[i])
      ? planned.slice(actions.length)
      : [];
  }

  /** What to draw, and what to say. */
  shown(actions) {
    const rest = this.rest(actions), { tower, places } = parts(rest[0]);
    if (!rest.length) return { drawn: [], text: "" };
    if (rest[0] === "end") return { drawn: [], text: tr("Hint: end your turn.") };
    if (this.#steps === 1) {
      const text = tower
        ? tr("Hint: look at tower {tower}.", { tower })
        : tr("Hint: look at a rider.");
      return {
        drawn: [String(tower ?? places[0])],
        text: `${text} ${tr("Ask again to see the turn.")}`,
      };
    }
    const why = this.reason ? ` ${tr("It {reason}.", { reason: this.reason })}` : "";
    return {
      drawn: rest,
      text: `${tr("Hint: {actions}", { actions: turnText(rest) })}${why && " –"}${why}`,
    };
  }
}
