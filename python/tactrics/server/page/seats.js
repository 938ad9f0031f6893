// The seats, with their pips and clocks.

import { byId, chip, html, refill } from "./dom.js";
import { tr, trn } from "./language.js";

const LOW_SECONDS = 20;

function shownTime(seconds) {
  if (seconds < 10) return `0:0${(Math.floor(10 * seconds) / 10).toFixed(1)}`;
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {import("./table.js").Table} table @param {import("./protocol.js").Step} step */
export function showSeats(table, step) {
  const { state, seat: mine, welcome, options } = table;
  const { seats, in_hand, outcome, time } = state;
  const rows = seats.map(({ who, colour, present, is_open }, seat) => {
    const name = table.nameOf(seat), facts = [
      seat === mine && tr("you"),
      outcome?.winner === seat && tr("winner"),
      is_open ? tr("free seat") : !present && !welcome.is_record && tr("away"),
      options.opponents.find(({ level }) => level === who)?.rating,
      trn("{count} pip", "{count} pips", step.pips[seat]),
      welcome.minority !== "off" && trn("{count} controller", "{count} controllers", step.controllers[seat]),
    ];
    return [name, colour, facts.filter(Boolean).join(" · "), seat === in_hand, time && who === "human"];
  });
  refill(byId("seats"), rows.map((row) => row.map(String)), () =>
    rows.map(([name, colour, facts, isInHand, isTimed], seat) =>
      html(
        "li",
        { "aria-current": isInHand && "true" },
        chip(seat, colour),
        html("span", { class: "who" }, html("b", { dir: "auto" }, name), html("span", { class: "note" }, facts)),
        isTimed && html("span", { class: "clock", role: "timer", "data-seat": seat }),
      ),
    ),
  );
}

/** `passed` is the seconds since the server said how the clocks stand. */
export function showClocks(time, passed) {
  for (const clock of document.querySelectorAll(".clock")) {
    const seat = Number(clock.getAttribute("data-seat")), isTicking = seat === time.ticking;
    const left = Math.max(time.seconds[seat] - (isTicking ? passed : 0), 0);
    clock.textContent = shownTime(left);
    clock.classList.toggle("ticking", isTicking);
    clock.classList.toggle("low", left < LOW_SECONDS);
  }
}
