// One table: it hears the server, and keeps the board and the panels up to date.

import { Board } from "./board.js";
import { Connection, request, sentence } from "./connection.js";
import { SEATS, byId, counted, fill, refill, warn } from "./dom.js";
import { Hand } from "./hand.js";
import { showLinks } from "./links.js";
import { noteTable, pathOf, recall, remember } from "./memory.js";
import { showMoves, spoken } from "./moves.js";
import { showOffers } from "./offers.js";
import { Playback } from "./playback.js";
import { ReviewPanel } from "./review.js";
import { showClocks, showSeats } from "./seats.js";
import { Shape } from "./shape.js";

const NO_SUCH_SEAT = 4403, NOTICE_MS = 5000;
const BROWSING = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Table {
  /** @type {import("./protocol.js").State} */
  state = null;
  /** @type {import("./protocol.js").Welcome} */
  welcome = null;
  review = null;
  #notice = "";
  #isRefusal = false;
  #fading = null;
  /** Whether the next state is a socket's first. */
  #isNew = true;
  #wantsReview = false;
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
    this.connection = new Connection(id, this.token, (message) => this.#hear(message));
    const clicks = {
      clockwise: () => this.hand.turn(1),
      anticlockwise: () => this.hand.turn(-1),
      undo: () => this.command({ type: "undo" }),
      confirm: () => this.command({ type: "confirm" }),
      first: () => this.playback.stepBy(-Infinity),
      back: () => this.playback.stepBy(-1),
      forward: () => this.playback.stepBy(1),
      last: () => this.playback.goTo(Infinity),
    };
    for (const [name, click] of Object.entries(clicks)) byId(name).addEventListener("click", click);
    addEventListener("keydown", (event) => this.#key(event));
    setInterval(() => this.#tick(), 100);
  }

  get seat() {
    return this.welcome.seat;
  }

  get wonTower() {
    const { outcome } = this.state;
    return outcome?.reason === "home" ? this.welcome.targets[outcome.winner] : null;
  }

  get #isMyTurn() {
    return this.seat !== null && this.state.in_hand === this.seat;
  }

  called(seat) {
    return `${this.state.seats[seat].name} (${SEATS[seat]})`;
  }

  command(command) {
    this.#notice = "";
    this.connection.command(command);
  }

  askReview() {
    this.#wantsReview = true;
    this.connection.say({ type: "review" });
  }

  letGo() {
    this.playback.draw();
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
      case "review":
        this.review = message;
        this.#reviewPanel ??= new ReviewPanel(this);
        return this.changed();
      case "refused":
        this.#tell(sentence(message.why), true);
        return this.letGo();
      case "dropped":
        this.#isNew = true;
        return warn(`${sentence(message.why || "the connection is lost")} Trying again…`);
      case "closed":
        if (message.code === NO_SUCH_SEAT) remember(`seat/${this.id}`, null, "sessionStorage");
        byId("play").inert = true;
        return warn(sentence(message.why));
    }
  }

  #take(state) {
    const before = this.state;
    this.state = state;
    this.#heardAt = performance.now();
    if (state.next && before && !before.next) return location.assign(pathOf(state.next, this.token));
    if (!before) this.#sitDown();
    if (this.#isNew) {
      this.#isNew = false;
      warn("");
      if ((this.#wantsReview || this.welcome.is_record) && !this.review?.is_complete) this.askReview();
    }
    if (state.notice || state.steps.length) this.#tell(state.notice, false);
    const title = state.seats.map(({ name }) => name).join(" v ");
    if (title !== recall(`table/${this.id}`)?.title) noteTable(this.id, { title });
    document.title = `${this.#isMyTurn ? "Your turn · " : ""}${title} · Tactrics`;
    this.playback.update(state.first, state.steps);
    if (state.outcome && !before?.outcome && this.playback.isAtRest) this.playback.draw();
    this.#speak();
    this.changed();
  }

  #sitDown() {
    const { seats } = this.state, mine = seats[this.seat], name = recall("name");
    this.board.setSeats(seats.map(({ colour }) => colour), this.welcome.targets);
    byId("table").hidden = false;
    byId("house").hidden = !this.welcome.house;
    fill(byId("house"), `House rules: ${this.welcome.house_text}`);
    byId("controls").hidden = !mine;
    if (!mine) return;
    const token = recall(`table/${this.id}`)?.token ?? this.token;
    noteTable(this.id, { token });
    request(`tables/${this.id}/seat`, { token }).catch(() => {});
    if (name && !mine.commands && mine.name.toLowerCase() === mine.colour) this.command({ type: "rename", name });
  }

  // What is shown

  /** Shows a text in place of the advice, for a while. */
  #tell(notice, isRefusal) {
    [this.#notice, this.#isRefusal] = [notice, isRefusal];
    clearTimeout(this.#fading);
    const fade = () => {
      this.#notice = "";
      this.changed();
    };
    if (notice) this.#fading = setTimeout(fade, NOTICE_MS);
  }

  #speak() {
    const { turn, outcome } = this.state, until = outcome ? Infinity : turn;
    const isFresh = (step) => step.turn >= (this.#spokenTurn ?? until) && step.turn < until && step.seat !== this.seat;
    const fresh = this.playback.steps.slice(1).filter(isFresh);
    this.#spokenTurn = until;
    const said = fresh.map(({ seat, action }, i) => (seat === fresh[i - 1]?.seat ? "" : `${this.called(seat)}: `) + spoken(action));
    if (said.length) fill(byId("spoken"), `${said.join(", ")}.`);
  }

  #advice() {
    const { state, hand, playback } = this;
    if (playback.isAside) return "This is the better turn, which was not played.";
    if (!playback.isLive) return `${playback.turn ? `Turn ${playback.turn}` : "The start"}. » goes back to the latest position.`;
    if (state.outcome) return state.outcome.text;
    if (this.welcome.is_record) return "The record ends here.";
    if (!this.#isMyTurn) {
      const away = state.seats[state.in_hand].present ? "" : ", who is not connected";
      return `Waiting for ${this.called(state.in_hand)}${away}.`;
    }
    if (state.unconfirmed) return "No action is left. End your turn, or undo.";
    if (hand.picked.length > 1) return "Choose the router to which the ousted rider goes.";
    if (hand.picked.length) return "Choose where the rider goes.";
    const left = `Your turn: ${counted(state.actions_left, "action")} left.`;
    if (!hand.chosen) return `${left} ${Object.keys(hand.costs).length ? "Drag a ring, or click a tower." : "You can turn no tower."}`;
    return `${left} Tower ${state.why[hand.chosen]}`;
  }

  #rules() {
    const { variant, minority, standoff, clock } = this.welcome, { watchers } = this.state;
    return [
      variant === "advanced" ? "Crossing Advanced" : "Crossing",
      minority !== "off" && `minority rule: ${minority}`,
      standoff !== "off" && `standoff rule: ${standoff}`,
      this.state.standoff.replace("Clock", "standoff clock"),
      clock && `${clock} seconds`,
      watchers && `${watchers} watching`,
    ].filter(Boolean).join(" · ");
  }

  changed() {
    const { state, playback, hand } = this, mayAct = this.#isMyTurn && playback.isLive;
    hand.allow(mayAct, mayAct ? state.legal : {});
    const status = this.#notice || this.#advice();
    refill(byId("status"), status, () => status);
    byId("status").classList.toggle("refused", Boolean(this.#notice) && this.#isRefusal);
    const enabled = {
      clockwise: hand.chosen in hand.costs,
      anticlockwise: hand.chosen in hand.costs,
      undo: mayAct && state.drafted > 0,
      confirm: mayAct && (state.unconfirmed || "end" in state.legal),
    };
    for (const [id, isEnabled] of Object.entries(enabled)) byId(id).toggleAttribute("disabled", !isEnabled);
    byId("controls").hidden = this.seat === null || Boolean(state.outcome);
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
    const { target } = event, key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isPressing = ["Enter", " "].includes(key) && target.closest("button, a, summary");
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!this.state || isShortcut || isPressing || target.closest("input, dialog")) return;
    if (this.#isRefusal) this.#notice = "";
    if (this.hand.key(key, target)) event.preventDefault();
    else if (key in BROWSING) {
      event.preventDefault();
      this.playback.stepBy(BROWSING[key]);
    }
  }
}
