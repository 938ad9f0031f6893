// What a seat can offer or answer, and what follows a game.

import { API } from "../base/connection.js";
import { button, byId, guarded, html, link, refill, row, SEATS } from "../base/dom.js";
import { marked, tr } from "../base/language.js";
import { pathOf } from "../base/memory.js";
import { opponentOf } from "../base/profile.js";
import { startAgainst } from "../base/starting.js";

const ASKS = {
  draw: marked("{name} offers a draw."),
  "take-back": marked("{name} asks to take a turn back."),
  "stand-in": marked("{name} has left. Play on, with the computer in that seat?"),
};

const sends = (table, text, command, attributes) =>
  button(text, () => table.command(command), attributes);

/** A command that needs a second thought, such as resigning. */
function confirmation(table) {
  const { text, yes, no, command } = table.confirmation;
  return [
    html("p", {}, text),
    row(button(no, () => table.ask(null), { class: "primary" }), sends(table, yes, command)),
  ];
}

function offered(table) {
  const { offer } = table.state, isStandIn = offer.kind === "stand-in";
  const answer = (text, accept) =>
    sends(table, text, { type: `answer-${offer.kind}`, accept }, {
      class: accept && isStandIn && "primary",
    });
  if (!offer.undecided.includes(table.seat)) {
    const asked = isStandIn
      ? tr("{name} has left.", { name: table.called(offer.seat) })
      : tr(ASKS[offer.kind], { name: table.called(offer.seat) });
    return html(
      "p",
      {},
      asked,
      " ",
      tr("Waiting for {name}.", {
        name: offer.undecided.map((seat) => table.called(seat)).join(", "),
      }),
    );
  }
  const answers = isStandIn
    ? [answer(tr("Play on"), true), answer(tr("End the game"), false)]
    : [answer(tr("Accept"), true), answer(tr("Decline"), false)];
  return [html("p", {}, tr(ASKS[offer.kind], { name: table.called(offer.seat) })), row(answers)];
}

/** The two ways to end a stalled game against the computer. */
function stallEndings(table) {
  const { by_nearest } = table.state.stall;
  return [
    sends(table, tr("End as a draw"), { type: "end-stall" }),
    by_nearest && sends(table, by_nearest, { type: "end-stall", by_nearest: true }),
  ];
}

function stalled(table) {
  const playOn = button(tr("Play on"), () => table.playOnInStall());
  return [html("p", {}, table.state.stall.text), row(playOn, stallEndings(table))];
}

function headline({ state: { outcome }, seat, isShared }) {
  if (outcome.winner === null || seat === null || isShared) return tr("Game over");
  return outcome.winner === seat ? tr("You win") : tr("You lose");
}

/** @param {import("./table.js").Table} table */
function result(table) {
  const { state, seat, news } = table, { rematch, next } = state;
  const wishes = !next && rematch.map((other) => SEATS[other]).join(", ");
  const opponent = opponentOf(table.options, news?.next);
  const again = next ? link(tr("Go to the rematch"), pathOf(next, table.token)) : seat !== null &&
    sends(table, tr("Rematch"), { type: "rematch" }, {
      class: !opponent && "primary",
      disabled: rematch.includes(seat),
    });
  const onward = () => startAgainst(opponent, table.settings);
  return [
    html("h2", {}, headline(table)),
    news?.rating && html("p", { id: "rated" }, html("a", { href: "/rating" }, news.rating)),
    wishes && html("p", {}, tr("{seats} would like a rematch.", { seats: wishes })),
    row(
      opponent &&
        button(tr("Next opponent: {name}", opponent), guarded(onward), { class: "primary" }),
      again,
      !table.review && button(tr("Review"), () => table.askReview()),
    ),
  ];
}

/** What fills the card above the moves, if anything does. */
function question(table) {
  if (table.state.outcome) return result;
  if (table.confirmation) return confirmation;
  if (table.state.offer) return offered;
  return table.isAskedAboutStall ? stalled : null;
}

/** @param {import("./table.js").Table} table */
export function showOffers(table) {
  const { state, seat, id } = table,
    { offer, outcome, rematch, next, stall } = state,
    panel = byId("question");
  const names = state.seats.map(({ name }) => name),
    isReviewed = Boolean(table.review),
    make = question(table);
  refill(panel, [
    make?.name,
    offer,
    outcome,
    rematch,
    next,
    stall,
    names,
    isReviewed,
    table.confirmation,
    table.news,
  ], () => make?.(table));
  panel.hidden = !make || table.welcome.is_record;
  byId("table").classList.toggle("asks", !panel.hidden);
  const plays = seat !== null && !outcome;
  const offers = (text, type) => sends(table, text, { type }, { disabled: Boolean(offer) });
  const resign = () =>
    table.ask({
      text: `${tr("Resign this game?")} ${table.state.resigning}`,
      yes: tr("Yes, resign"),
      no: tr("Play on"),
      command: { type: "resign" },
    });
  const drawing =
    () => (stall && make !== stalled
      ? stallEndings(table)
      : !stall && offers(tr("Offer a draw"), "offer-draw"));
  refill(
    byId("offers"),
    [plays, Boolean(offer), isReviewed, Boolean(outcome), stall, make?.name],
    () =>
      plays
        ? [
          offers(tr("Take back"), "offer-take-back"),
          names.length > 1 && drawing(),
          button(tr("Resign"), resign),
        ]
        : [
          table.welcome.is_record && !isReviewed && button(tr("Review"), () => table.askReview()),
          (outcome || table.welcome.is_record) && link(tr("Analyse"), `/analysis?table=${id}`),
          link(tr("Download the .tgn"), `${API}/tables/${id}/record`, { download: "" }),
        ],
  );
}
