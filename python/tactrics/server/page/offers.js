// What a seat can offer or answer, and what follows a game.

import { API } from "./connection.js";
import { SEATS, button, byId, html, refill } from "./dom.js";
import { pathOf } from "./memory.js";

const ASKS = { draw: "offers a draw", "take-back": "asks to take a turn back" };

/** Resigning takes two clicks. */
function resignButton(table) {
  const made = button("Resign", () => {
    if (made.classList.toggle("primary")) made.textContent = "Really resign?";
    else table.command({ type: "resign" });
  });
  made.addEventListener("blur", () => {
    made.classList.remove("primary");
    made.textContent = "Resign";
  });
  return made;
}

/** @param {import("./table.js").Table} table */
function question(table) {
  const { state, seat } = table, { offer, outcome, rematch, next } = state;
  const sends = (text, command, attributes) => button(text, () => table.command(command), attributes);
  if (offer?.undecided.includes(seat)) {
    const answer = (text, accept) => sends(text, { type: `answer-${offer.kind}`, accept });
    const answers = html("div", { class: "row" }, answer("Accept", true), answer("Decline", false));
    return [html("p", {}, `${table.called(offer.seat)} ${ASKS[offer.kind]}.`), answers];
  }
  if (offer) return [html("p", {}, `${table.called(offer.seat)} ${ASKS[offer.kind]}, and awaits an answer.`)];
  if (!outcome) return [];
  const wishes = !next && rematch.map((other) => SEATS[other]).join(" and ");
  const again = next
    ? html("a", { class: "button", href: pathOf(next, table.token) }, "Go to the rematch")
    : seat !== null && sends("Rematch", { type: "rematch" }, { class: "primary", disabled: rematch.includes(seat) });
  return [
    html("h2", {}, seat !== null && outcome.winner === seat ? "You win" : outcome.text),
    wishes && html("p", {}, `${wishes} would like a rematch.`),
    html("div", { class: "row" }, again, !table.review && button("Review", () => table.askReview())),
  ];
}

/** @param {import("./table.js").Table} table */
export function showOffers(table) {
  const { state, seat, id } = table, { offer, outcome, rematch, next } = state;
  const names = state.seats.map(({ name }) => name), isReviewed = Boolean(table.review);
  refill(byId("question"), [offer, outcome, rematch, next, names, isReviewed], () => question(table));
  byId("question").hidden = !(offer || outcome) || table.welcome.is_record;
  const plays = seat !== null && !outcome;
  const offers = (text, type) => button(text, () => table.command({ type }), { disabled: Boolean(offer) });
  refill(byId("offers"), [plays, Boolean(offer), isReviewed], () =>
    plays
      ? [offers("Take back", "offer-take-back"), names.length > 1 && offers("Offer a draw", "offer-draw"), resignButton(table)]
      : [
          table.welcome.is_record && !isReviewed && button("Review", () => table.askReview()),
          html("a", { class: "button", href: `${API}/tables/${id}/record`, download: "" }, "Download the .tgn"),
        ],
  );
}
