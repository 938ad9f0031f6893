// The line of text and the buttons under the board, which a table and a practice board share.

import { byId, refill } from "../base/dom.js";
import { legible } from "../base/words.js";

const NOTICE_MS = 6000;

export class Controls {
  #notice = "";
  #isRefusal = false;
  #fading = null;

  /** @param {import("./hand.js").Hand} hand */
  constructor(hand) {
    this.hand = hand;
    byId("clockwise").addEventListener("click", () => hand.turn(1));
    byId("anticlockwise").addEventListener("click", () => hand.turn(-1));
    for (const type of ["undo", "hint", "confirm"]) {
      byId(type).addEventListener("click", () => hand.table.command({ type }));
    }
  }

  /** Shows a text in place of the advice, for a while. */
  tell(notice, isRefusal = false) {
    [this.#notice, this.#isRefusal] = [notice, isRefusal];
    clearTimeout(this.#fading);
    const fade = () => {
      this.#notice = "";
      this.hand.table.changed();
    };
    if (notice) this.#fading = setTimeout(fade, NOTICE_MS);
  }

  forgetRefusal() {
    if (this.#isRefusal) this.#notice = "";
  }

  /** `enabled` says which of undo, hint and confirm can be used. */
  show(advice, enabled) {
    const status = this.#notice || advice, canTurn = this.hand.chosen in this.hand.costs;
    refill(byId("status"), status, () => legible(status));
    byId("status").classList.toggle("refused", Boolean(this.#notice) && this.#isRefusal);
    for (
      const [id, isEnabled] of Object.entries({
        clockwise: canTurn,
        anticlockwise: canTurn,
        ...enabled,
      })
    ) {
      byId(id).toggleAttribute("disabled", !isEnabled);
    }
  }
}
