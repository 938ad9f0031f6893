// Beside the analysis board: the engine's best turns, and those of the stored games.

import { request } from "../base/connection.js";
import { button, card, fill, html, SEATS } from "../base/dom.js";
import { percent, tr } from "../base/language.js";
import { turnText } from "../base/words.js";

const TIMES = [100, 600, 2500];

export class Advisers {
  best = null;
  #asked = 0;
  #isThinking = false;
  #lines = html("ul", { id: "lines", class: "choices" });
  #played = html("ul", { id: "played", class: "choices" });
  #note = html("p", { class: "note" });

  /** @param {import("../practice/practice.js").Practice} board @param {(turn: string[]) => void} play */
  constructor(board, play) {
    this.board = board;
    this.play = play;
    this.isOn = html("input", { type: "checkbox", checked: true, onchange: () => this.follow() });
    this.lines = Object.assign(card(null, this.#lines), { id: "engine" });
    const engine = card(
      null,
      html("label", { class: "switch" }, this.isOn, tr("The engine's best turns")),
      this.#note,
    );
    this.extras = [
      engine,
      board.options.has_explorer && card(tr("In the stored games"), this.#played),
    ];
  }

  #entry(share, turn, more) {
    const face = [
      html("b", {}, percent(share)),
      html("span", {}, turnText(turn.split(" "))),
      html("span", { class: "note" }, more),
    ];
    return html("li", {}, button(face, () => this.play(turn.split(" ")), { class: "plain" }));
  }

  /** Call it at each new position. */
  follow() {
    this.#asked++;
    this.best = null;
    this.lines.hidden = !this.isOn.checked;
    for (const element of [this.#lines, this.#note]) fill(element);
    this.#think();
    if (this.board.options.has_explorer) this.#explore();
  }

  /** One request at a time, each longer than the last, until the position changes. */
  async #think() {
    if (this.#isThinking) return;
    const asked = this.#asked, { line, actions, view } = this.board;
    this.#isThinking = true;
    try {
      for (const ms of this.isOn.checked && !view.ending ? TIMES : []) {
        const { lines, depth, proof } = await request("analysis", { ...line, actions, ms });
        if (asked !== this.#asked) break;
        this.best = lines[0].turns[0].split(" ");
        fill(
          this.#lines,
          lines.map(({ lead, turns }) =>
            this.#entry(
              lead,
              turns[0],
              turns.slice(1, 3).map((turn) => turnText(turn.split(" "))).join(", "),
            )
          ),
        );
        fill(
          this.#note,
          proof ||
            tr("The chance of {seat}, {depth} turns deep.", { seat: SEATS[view.mover], depth }),
        );
      }
    } catch (error) {
      if (asked === this.#asked) fill(this.#note, error.message);
    }
    this.#isThinking = false;
    if (asked !== this.#asked) this.#think();
  }

  async #explore() {
    const asked = this.#asked,
      { turns } = await request("explore", { position: this.board.view.position }).catch(() => ({
        turns: [],
      }));
    const entries = turns.map(({ interval: { value, low, high }, turn, games }) =>
      this.#entry(
        value,
        turn,
        `${percent(low)}–${percent(high)}, ${
          games.toLocaleString(document.documentElement.lang)
        } ×`,
      )
    );
    if (asked === this.#asked) {
      fill(
        this.#played,
        entries.length ? entries : html("li", { class: "note" }, tr("No stored game came here.")),
      );
    }
  }
}
