// The seats, with their pips and clocks.

import { byId, chip, html, portrait, refill } from "../base/dom.js";
import { tr, trn } from "../base/language.js";
import { opponentOf } from "../base/profile.js";
import { timeText } from "../base/words.js";

const LOW_SECONDS = 20;

/** @param {import("./table.js").Table} table @param {import("../base/protocol.js").Step} step */
export function showSeats(table, step) {
  const { state, seat: mine, welcome, options } = table;
  const { seats, in_hand, outcome, time } = state;
  const rows = seats.map(({ who, colour, present, is_open }, seat) => {
    const name = table.nameOf(seat),
      facts = [
        seat === mine && !table.isShared && tr("you"),
        outcome?.winner === seat && tr("winner"),
        is_open ? tr("free seat") : !present && !welcome.is_record && tr("away"),
        trn("{count} pip", "{count} pips", step.pips[seat]),
        welcome.minority !== "off" &&
        trn("{count} controller", "{count} controllers", step.controllers[seat]),
      ];
    return [
      name,
      colour,
      facts.filter(Boolean).join(" · "),
      seat === in_hand,
      time && who === "human",
    ];
  });
  byId("seats").classList.toggle("many", seats.length > 2);
  refill(
    byId("seats"),
    rows.map((row) => row.map(String)),
    () =>
      rows.map(([name, colour, facts, isInHand, isTimed], seat) =>
        html(
          "li",
          { "aria-current": isInHand && "true" },
          chip(seat, colour),
          opponentOf(options, seats[seat].who) && portrait(seats[seat].who),
          html(
            "span",
            { class: "who" },
            html("b", { dir: "auto" }, name),
            html("span", { class: "note" }, facts),
          ),
          isTimed && html("span", { class: "clock", role: "timer", "data-seat": seat }),
        )
      ),
  );
}

/** `passed` is the seconds since the server said how the clocks stand. */
export function showClocks(time, passed) {
  for (const clock of document.querySelectorAll(".clock")) {
    const seat = Number(clock.getAttribute("data-seat")), isTicking = seat === time.ticking;
    const left = Math.max(time.seconds[seat] - (isTicking ? passed : 0), 0);
    clock.textContent = timeText(left);
    clock.classList.toggle("ticking", isTicking);
    clock.classList.toggle("low", left < LOW_SECONDS);
  }
}
