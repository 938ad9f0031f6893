// One table: it hears the server, and keeps the board and the panels up to date.

import { Board } from "./board.js";
import { Connection, request, sentence } from "./connection.js";
import { Controls } from "./controls.js";
import { SEATS, byId, fill, reveal, warn } from "./dom.js";
import { Hand } from "./hand.js";
import { Hint } from "./hint.js";
import { tr, trn } from "./language.js";
import { showLinks } from "./links.js";
import { noteTable, pathOf, recall, remember } from "./memory.js";
import { showMoves, spoken } from "./moves.js";
import { showOffers } from "./offers.js";
import { Playback } from "./playback.js";
import { countGame } from "./rating.js";
import { ReviewPanel } from "./review.js";
import { showClocks, showSeats } from "./seats.js";
import { isOn } from "./settings.js";
import { Shape } from "./shape.js";
import { sound } from "./sounds.js";

const NO_SUCH_SEAT = 4403;
const BROWSING = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Table {
  /** @type {import("./protocol.js").State} */
  state = null;
  /** @type {import("./protocol.js").Welcome} */
  welcome = null;
  review = null;
  /** A question before a command is sent. */
  doubt = null;
  /** The person's rating after this game, if it counted. */
  rated = null;
  #hint = null;
  /** Whether the next state is a socket's first. */
  #isNew = true;
  /** The place of the turn at which the address asks for the review to open. */
  #reviewFrom = new URLSearchParams(location.search).get("review");
  #wantsReview = this.#reviewFrom !== null;
  #heardAt = 0;
  #spokenTurn = null;
  #reviewPanel = null;

  constructor(id, token, options) {
    this.id = id;
    this.options = options;
    this.token = token;
    this.board = new Board(byId("board"), new Shape(options));
    this.playback = new Playback(this.board, this);
    this.hand = new Hand(this.board, this);
    this.controls = new Controls(this.hand);
    this.connection = new Connection(id, this.token, (message) => this.#hear(message));
    const steps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
    for (const [name, count] of Object.entries(steps)) byId(name).addEventListener("click", () => this.playback.stepBy(count));
    addEventListener("keydown", (event) => this.#key(event));
    setInterval(() => this.#tick(), 100);
  }

  /** One who has given a seat up to the computer only watches. */
  get seat() {
    return this.state.seats[this.welcome.seat]?.who === "human" ? this.welcome.seat : null;
  }

  get wonTower() {
    const { outcome } = this.state;
    return outcome?.reason === "home" ? this.welcome.targets[outcome.winner] : null;
  }

  get #isMyTurn() {
    return this.seat !== null && this.state.in_hand === this.seat && this.state.offer?.kind !== "stand-in";
  }

  get #actions() {
    return this.playback.steps.slice(1).map(({ action }) => action);
  }

  /** A seat without a name of its own goes by its colour, or by its level's character. */
  nameOf(seat) {
    const { name, colour, who } = this.state.seats[seat], { colours, colour_names, opponents } = this.options;
    if (name.toLowerCase() === colour) return sentence(colour_names[colours.indexOf(colour)]).slice(0, -1);
    return (name === who && opponents.find(({ level }) => level === who)?.name) || name;
  }

  called(seat) {
    return `${this.nameOf(seat)} (${SEATS[seat]})`;
  }

  command(command) {
    this.controls.tell("");
    if (this.doubt) this.ask(null);
    if (command.type === "hint") return this.#askHint();
    this.connection.command({ careful: ["play", "confirm"].includes(command.type) && isOn("careful"), ...command });
  }

  ask(doubt) {
    this.doubt = doubt;
    this.changed();
    if (doubt) byId("question").querySelector("button")?.focus();
  }

  askReview() {
    this.#wantsReview = true;
    this.connection.say({ type: "review" });
  }

  letGo() {
    this.playback.draw();
    this.changed();
  }

  /** The server notes the help first, since such a game is not rated. */
  #askHint() {
    if (this.#hint?.rest(this.#actions).length) this.#hint.tellMore();
    else if (!this.state.unconfirmed) this.connection.command({ type: "help" });
    this.changed();
  }

  async #fetchHint() {
    const { start, standoff, max_turns } = this.welcome, actions = this.#actions;
    this.controls.tell(tr("Thinking of a hint…"));
    try {
      const { turn, reason } = await request("hint", { start, standoff, max_turns, actions });
      this.#hint = new Hint(actions, turn, reason);
      this.controls.tell("");
    } catch (error) {
      this.controls.tell(error.message, true);
    }
    this.changed();
  }

  // The server

  #hear(message) {
    switch (message.type) {
      case "welcome":
        this.welcome = message;
        return;
      case "state":
        return this.#take(message);
      case "done":
        return message.command?.type === "help" && this.#fetchHint();
      case "review":
        this.review = message;
        this.#reviewPanel ??= new ReviewPanel(this);
        if (this.#reviewFrom !== null) this.#reviewPanel.goTo(Number(this.#reviewFrom));
        this.#reviewFrom = null;
        return this.changed();
      case "refused":
        if (!message.is_warning) this.controls.tell(sentence(message.why), true);
        else this.ask({ text: message.why, yes: tr("Do it anyway"), no: tr("Think again"), command: { ...message.command, n: null, careful: false } });
        return this.letGo();
      case "dropped":
        this.#isNew = true;
        return warn(`${message.why ? sentence(message.why) : tr("The connection is lost.")} ${tr("Trying again…")}`);
      case "closed":
        if (message.code === NO_SUCH_SEAT) remember(`seat/${this.id}`, null, "sessionStorage");
        byId("play").inert = true;
        return warn(sentence(message.why));
    }
  }

  #take(state) {
    const before = this.state, wasMyTurn = before && this.#isMyTurn;
    this.state = state;
    this.#heardAt = performance.now();
    if (state.next && before && !before.next) return location.assign(pathOf(state.next, this.token));
    if (!before) this.#sitDown();
    if (this.#isNew) {
      this.#isNew = false;
      warn("");
      if ((this.#wantsReview || this.welcome.is_record) && !this.review?.is_complete) this.askReview();
    }
    if (state.notice || state.steps.length) this.controls.tell(state.notice);
    const title = state.seats.map((_, seat) => this.nameOf(seat)).join(" – ");
    if (title !== recall(`table/${this.id}`)?.title) noteTable(this.id, { title });
    const isAwaited = this.#isMyTurn || state.offer?.undecided.includes(this.seat);
    document.title = `${isAwaited ? `${tr("Your turn")} · ` : ""}${title} · Tactrics`;
    fill(byId("heading"), title);
    if (before && !wasMyTurn && this.#isMyTurn) sound("turn");
    this.playback.update(state.first, state.steps);
    if (state.outcome && !before?.outcome) this.#end(Boolean(before));
    this.#speak();
    this.changed();
  }

  #sitDown() {
    const { seats, legal, steps } = this.state, mine = seats[this.seat], name = recall("name");
    this.board.setSeats(seats.map(({ colour }) => colour), this.welcome.targets);
    reveal("table");
    const { house, house_text, even_start } = this.welcome;
    const ours = [even_start && tr("Even start (ours): a few turns in, where no seat is ahead."), house && tr("House rules: {rules}", { rules: house_text })];
    byId("house").hidden = !house && !even_start;
    fill(byId("house"), ours.filter(Boolean).join(" "));
    if (!mine) return;
    // A newcomer's first action is then one tap away. The tower nearest to the middle is a fair one.
    const free = Object.keys(legal).filter((action) => action.endsWith("+")).map(([tower]) => tower);
    if (steps.length === 1 && free.length) this.hand.chosen = this.board.shape.nearest(free, [0, 0]);
    const token = recall(`table/${this.id}`)?.token ?? this.token;
    noteTable(this.id, { token, ...(token === this.token && { seat: this.seat }) });
    request(`tables/${this.id}/seat`, { token }).catch(() => {});
    if (name && !mine.commands && mine.name.toLowerCase() === mine.colour) this.command({ type: "rename", name });
  }

  async #end(isNews) {
    const { winner, rated_against } = this.state.outcome, { seat } = this;
    if (this.playback.isAtRest) this.playback.draw();
    if (isNews && seat !== null) sound(winner === seat ? "success" : "failure");
    if (!rated_against || seat === null) return;
    this.rated = await countGame(this.id, rated_against, winner === null ? 1 : 2 * Number(winner === seat)).catch(() => null);
    this.changed();
  }

  // What is shown

  #speak() {
    const { turn, outcome } = this.state, until = outcome ? Infinity : turn;
    const isFresh = (step) => step.turn >= (this.#spokenTurn ?? until) && step.turn < until && step.seat !== this.seat;
    const fresh = this.playback.steps.slice(1).filter(isFresh);
    this.#spokenTurn = until;
    const said = fresh.map(({ seat, action }, i) => (seat === fresh[i - 1]?.seat ? "" : `${this.called(seat)}: `) + spoken(action));
    if (said.length) fill(byId("spoken"), `${said.join(", ")}.`);
  }

  #advice(hint) {
    const { state, hand, playback } = this;
    if (playback.isAside) return tr("This is the better turn, which was not played.");
    if (!playback.isLive) return `${playback.turn ? tr("Turn {turn}", playback) : tr("The start")}. ${tr("» goes back to the latest position.")}`;
    if (state.outcome) return state.outcome.text;
    if (this.welcome.is_record) return tr("The record ends here.");
    if (state.offer?.kind === "stand-in") return tr("The game waits until all have said whether they play on.");
    if (!this.#isMyTurn) {
      const name = this.called(state.in_hand);
      return state.seats[state.in_hand].present ? tr("Waiting for {name}.", { name }) : tr("Waiting for {name}, who is not connected.", { name });
    }
    if (state.unconfirmed) return tr("No action is left. End your turn, or undo.");
    return hint || hand.advice(trn("Your turn: {count} action left.", "Your turn: {count} actions left.", state.actions_left), state.why);
  }

  #rules() {
    const { variant, minority, standoff, clock } = this.welcome, { watchers } = this.state;
    return [
      variant === "advanced" ? "Crossing Advanced" : "Crossing",
      minority !== "off" && this.options.rules[minority],
      standoff !== "off" && tr("standoff rule: {rule}", { rule: standoff }),
      this.state.standoff,
      clock && tr("{clock} seconds", { clock }),
      watchers && tr("{count} watching", { count: watchers }),
    ].filter(Boolean).join(" · ");
  }

  changed() {
    const { state, playback, hand } = this, mayAct = this.#isMyTurn && playback.isLive;
    const hint = mayAct ? this.#hint?.shown(this.#actions) : null;
    hand.allow(mayAct, mayAct ? state.legal : {});
    this.board.annotate(hint?.drawn ?? []);
    const confirm = mayAct && (state.unconfirmed || "end" in state.legal);
    this.controls.show(this.#advice(hint?.text), { undo: mayAct && state.drafted > 0, hint: mayAct && !state.unconfirmed, confirm });
    byId("controls").hidden = this.seat === null || Boolean(state.outcome);
    byId("hint").hidden = state.seats.filter(({ who }) => who === "human").length > 1;
    fill(byId("rules"), this.#rules());
    showSeats(this, this.board.step);
    for (const show of [showMoves, showOffers, showLinks]) show(this);
    this.#reviewPanel?.show();
    this.#tick();
  }

  #tick() {
    if (this.state?.time) showClocks(this.state.time, this.#isNew ? 0 : (performance.now() - this.#heardAt) / 1000);
  }

  #key(event) {
    if (!this.state || !Hand.isForBoard(event)) return;
    this.controls.forgetRefusal();
    if (this.hand.key(event)) event.preventDefault();
    else if (event.key in BROWSING) {
      event.preventDefault();
      this.playback.stepBy(BROWSING[event.key]);
    }
  }
}
