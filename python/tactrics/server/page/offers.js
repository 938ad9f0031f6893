// What a seat can offer or answer, and what follows a game.

import { API } from "./connection.js";
import { SEATS, button, byId, guarded, html, link, refill, row } from "./dom.js";
import { marked, tr } from "./language.js";
import { pathOf } from "./memory.js";
import { fittingOpponent, ratingText } from "./rating.js";
import { startAgainst } from "./starting.js";

const ASKS = {
  draw: marked("{name} offers a draw."),
  "take-back": marked("{name} asks to take a turn back."),
  "stand-in": marked("{name} has left. Play on, with the computer in that seat?"),
};

const sends = (table, text, command, attributes) => button(text, () => table.command(command), attributes);

/** A command that needs a second thought, such as resigning. */
function doubt(table) {
  const { text, yes, no, command } = table.doubt;
  return [html("p", {}, text), row(button(no, () => table.ask(null), { class: "primary" }), sends(table, yes, command))];
}

function offered(table) {
  const { offer } = table.state, isStandIn = offer.kind === "stand-in";
  const answer = (text, accept) => sends(table, text, { type: `answer-${offer.kind}`, accept }, { class: accept && isStandIn && "primary" });
  if (!offer.undecided.includes(table.seat)) {
    const asked = isStandIn ? tr("{name} has left.", { name: table.called(offer.seat) }) : tr(ASKS[offer.kind], { name: table.called(offer.seat) });
    return html("p", {}, asked, " ", tr("Waiting for {name}.", { name: offer.undecided.map((seat) => table.called(seat)).join(", ") }));
  }
  const answers = isStandIn ? [answer(tr("Play on"), true), answer(tr("End the game"), false)] : [answer(tr("Accept"), true), answer(tr("Decline"), false)];
  return [html("p", {}, tr(ASKS[offer.kind], { name: table.called(offer.seat) })), row(answers)];
}

/** @param {import("./table.js").Table} table */
function result(table) {
  const { state, seat, rated } = table, { outcome, rematch, next } = state;
  const wishes = !next && rematch.map((other) => SEATS[other]).join(", "), opponent = fittingOpponent(table.options);
  const again = next
    ? link(tr("Go to the rematch"), pathOf(next, table.token))
    : seat !== null && sends(table, tr("Rematch"), { type: "rematch" }, { class: !rated && "primary", disabled: rematch.includes(seat) });
  const headline = outcome.winner === null || seat === null ? tr("Game over") : outcome.winner === seat ? tr("You win") : tr("You lose");
  const change = rated?.change.toLocaleString("en", { signDisplay: "always", maximumFractionDigits: 0 });
  return [
    html("h2", {}, headline),
    !table.review && html("p", {}, outcome.text),
    rated && html("p", { id: "rated" }, html("a", { href: "/rating" }, tr("Rating {rating} ({change})", { rating: ratingText(rated), change }))),
    wishes && html("p", {}, tr("{seats} would like a rematch.", { seats: wishes })),
    row(rated && button(tr("Next: {name}", opponent), guarded(() => startAgainst(opponent)), { class: "primary" }), again,
      !table.review && button(tr("Review"), () => table.askReview())),
  ];
}

/** @param {import("./table.js").Table} table */
export function showOffers(table) {
  const { state, seat, id } = table, { offer, outcome, rematch, next } = state, panel = byId("question");
  const names = state.seats.map(({ name }) => name), isReviewed = Boolean(table.review), wasHidden = panel.hidden;
  const make = outcome ? result : table.doubt ? doubt : offer && offered;
  refill(panel, [offer, outcome, rematch, next, names, isReviewed, table.doubt, table.rated], () => make?.(table));
  panel.hidden = !make || table.welcome.is_record;
  if (wasHidden && !panel.hidden && panel.querySelector("button")) panel.scrollIntoView({ block: "nearest" });
  const plays = seat !== null && !outcome;
  const offers = (text, type) => sends(table, text, { type }, { disabled: Boolean(offer) });
  const resign = () => table.ask({ text: `${tr("Resign this game?")} ${table.state.resigning}`, yes: tr("Yes, resign"), no: tr("Play on"), command: { type: "resign" } });
  refill(byId("offers"), [plays, Boolean(offer), isReviewed, Boolean(outcome)], () =>
    plays
      ? [offers(tr("Take back"), "offer-take-back"), names.length > 1 && offers(tr("Offer a draw"), "offer-draw"), button(tr("Resign"), resign)]
      : [
          table.welcome.is_record && !isReviewed && button(tr("Review"), () => table.askReview()),
          (outcome || table.welcome.is_record) && link(tr("Analyse"), `/analysis?table=${id}`),
          link(tr("Download the .tgn"), `${API}/tables/${id}/record`, { download: "" }),
        ],
  );
}
