// One table: it hears the server, and keeps the board and the panels up to date.

import { Board } from "../board/board.js";
import { Connection, request, sentence } from "../base/connection.js";
import { Controls } from "../board/controls.js";
import { byId, fill, SEATS, warn } from "../base/dom.js";
import { Hand } from "../board/hand.js";
import { Hint } from "../board/hint.js";
import { tr, trn } from "../base/language.js";
import { revealTable, showExtras } from "../base/layout.js";
import { showLinks } from "./links.js";
import { noteTable, pathOf, recall, remember } from "../base/memory.js";
import { showMoves, spoken } from "./moves.js";
import { showOffers } from "./offers.js";
import { Playback } from "./playback.js";
import { countGame, record } from "../base/profile.js";
import { ReviewPanel } from "./review.js";
import { showClocks, showSeats } from "./seats.js";
import { isOn } from "../base/settings.js";
import { Shape } from "../board/shape.js";
import { sound } from "../base/sounds.js";

const NO_SUCH_SEAT = 4403;
const BROWSING = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Table {
  /** @type {import("../base/protocol.js").State} */
  state = null;
  /** @type {import("../base/protocol.js").Welcome} */
  welcome = null;
  review = null;
  /** A question before a command is sent. */
  confirmation = null;
  /** What the game has done to the person's progress. */
  news = null;
  /** Whether the person has chosen to play on in the present stall. */
  #playsOnInStall = false;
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
    for (const [name, count] of Object.entries(steps)) {
      byId(name).addEventListener("click", () => this.playback.stepBy(count));
    }
    addEventListener("keydown", (event) => this.#key(event));
    setInterval(() => this.#tick(), 100);
  }

  /** One who has given a seat up to the computer only watches. */
  get seat() {
    if (this.isShared) return this.state.acting;
    return this.state.seats[this.welcome.seat]?.who === "human" ? this.welcome.seat : null;
  }

  /** Whether several people play at this device. */
  get isShared() {
    return this.welcome.seat !== null && this.state.acting !== null;
  }

  /** Those of another game under the same rules. */
  get settings() {
    const { variant, minority, house, standoff, even_start } = this.welcome;
    return { variant, minority, house, standoff, even_start };
  }

  get isAskedAboutStall() {
    return Boolean(this.state.stall) && this.seat !== null && !this.#playsOnInStall;
  }

  playOnInStall() {
    this.#playsOnInStall = true;
    this.changed();
  }

  get wonTower() {
    const { outcome } = this.state;
    return outcome?.reason === "home" ? this.welcome.targets[outcome.winner] : null;
  }

  get #isMyTurn() {
    return this.seat !== null && this.state.in_hand === this.seat &&
      this.state.offer?.kind !== "stand-in";
  }

  get #actions() {
    return this.playback.steps.slice(1).map(({ action }) => action);
  }

  nameOf(seat) {
    return this.state.seats[seat].label;
  }

  called(seat) {
    return `${this.nameOf(seat)} (${SEATS[seat]})`;
  }

  command(command) {
    this.controls.tell("");
    if (this.confirmation) this.ask(null);
    if (command.type !== "rename") showExtras(false);
    if (command.type === "hint") return this.#askHint();
    this.connection.command({
      careful: ["play", "confirm"].includes(command.type) && isOn("careful"),
      ...command,
    });
  }

  ask(confirmation) {
    this.confirmation = confirmation;
    showExtras(false);
    this.changed();
    if (confirmation) byId("question").querySelector("button")?.focus();
  }

  askReview() {
    this.#wantsReview = true;
    showExtras(false);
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
        if (message.is_complete) this.#keepMistakes();
        return this.changed();
      case "refused":
        if (!message.is_warning) this.controls.tell(sentence(message.why), true);
        else {this.ask({
            text: message.why,
            yes: tr("Do it anyway"),
            no: tr("Think again"),
            command: { ...message.command, n: null, careful: false },
          });}
        return this.letGo();
      case "dropped":
        this.#isNew = true;
        return warn(
          `${message.why ? sentence(message.why) : tr("The connection is lost.")} ${
            tr("Trying again…")
          }`,
        );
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
    if (!state.stall) this.#playsOnInStall = false;
    if (state.next && before && !before.next) {
      return location.assign(pathOf(state.next, this.token));
    }
    if (!before) this.#sitDown();
    if (this.#isNew) {
      this.#isNew = false;
      warn("");
      if ((this.#wantsReview || this.welcome.is_record) && !this.review?.is_complete) {
        this.askReview();
      }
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
    revealTable();
    if (!mine) return;
    // A newcomer's first action is then one tap away. The tower nearest to the middle is a fair one.
    const free = Object.keys(legal).filter((action) => action.endsWith("+")).map(([tower]) =>
      tower
    );
    if (steps.length === 1 && free.length) {
      this.hand.chosen = this.board.shape.nearest(free, [0, 0]);
    }
    const token = recall(`table/${this.id}`)?.token ?? this.token;
    noteTable(this.id, { token, ...(token === this.token && { seat: this.seat }) });
    request(`tables/${this.id}/seat`, { token }).catch(() => {});
    if (name && !this.isShared && !mine.commands && mine.name.toLowerCase() === mine.colour) {
      this.command({ type: "rename", name });
    }
  }

  async #end(isNews) {
    const { winner } = this.state.outcome, { seat } = this;
    if (this.playback.isAtRest) this.playback.draw();
    if (isNews && seat !== null) sound(winner === seat || this.isShared ? "success" : "failure");
    const people = this.state.seats.filter(({ who }) => who === "human");
    if (seat === null || people.length > 1) return;
    this.news = await countGame(this.id).catch(() => null);
    this.changed();
  }

  /** The person's worst turns come back as puzzles. At a shared device, nobody can say whose. */
  #keepMistakes() {
    const mistakes = !this.isShared && this.review.to_practise?.[this.seat];
    if (mistakes?.length) {
      record({ type: "mistakes", mistakes }).catch((error) => warn(error.message));
    }
  }

  // What is shown

  #speak() {
    const { turn, outcome } = this.state, until = outcome ? Infinity : turn;
    const isFresh = (step) =>
      step.turn >= (this.#spokenTurn ?? until) && step.turn < until && step.seat !== this.seat;
    const fresh = this.playback.steps.slice(1).filter(isFresh);
    this.#spokenTurn = until;
    const said = fresh.map(({ seat, action }, i) =>
      (seat === fresh[i - 1]?.seat ? "" : `${this.called(seat)}: `) + spoken(action)
    );
    if (said.length) fill(byId("spoken"), `${said.join(", ")}.`);
  }

  /** Whether "You win" or "You lose" is shown, and there is no more to tell. */
  get #cardSaysAll() {
    const isOwnGame = this.seat !== null && !this.isShared && this.state.seats.length === 2;
    return isOwnGame && !this.review && this.state.outcome.reason === "home";
  }

  #advice(hint) {
    const { state, hand, playback } = this;
    if (this.#reviewPanel?.advice) return this.#reviewPanel.advice;
    if (!playback.isLive) {
      return `${playback.turn ? tr("Turn {turn}", playback) : tr("The start")}. ${
        tr("» goes back to the latest position.")
      }`;
    }
    if (state.outcome) return this.#cardSaysAll ? "" : state.outcome.text;
    if (this.welcome.is_record) return tr("The record ends here.");
    if (state.offer?.kind === "stand-in") {
      return tr("The game waits until all have said whether they play on.");
    }
    if (!this.#isMyTurn) {
      const name = this.called(state.in_hand);
      return state.seats[state.in_hand].present
        ? tr("Waiting for {name}.", { name })
        : tr("Waiting for {name}, who is not connected.", { name });
    }
    if (state.unconfirmed) return tr("No action is left. End your turn, or undo.");
    const left = this.isShared
      ? trn(
        "{seat} to move: {count} action left.",
        "{seat} to move: {count} actions left.",
        state.actions_left,
        { seat: this.called(this.seat) },
      )
      : trn(
        "Your turn: {count} action left.",
        "Your turn: {count} actions left.",
        state.actions_left,
      );
    return hint || hand.advice(left, state.why);
  }

  #rules() {
    const { standoff, watchers } = this.state;
    const facts = [
      this.welcome.rules_text,
      standoff,
      watchers && tr("{count} watching", { count: watchers }),
    ];
    return facts.filter(Boolean).join(" · ");
  }

  changed() {
    const { state, playback, hand } = this, mayAct = this.#isMyTurn && playback.isLive;
    const hint = mayAct ? this.#hint?.shown(this.#actions) : null;
    hand.allow(mayAct, mayAct ? state.legal : {});
    this.board.annotate(hint?.drawn ?? []);
    const confirm = mayAct && (state.unconfirmed || "end" in state.legal);
    this.controls.show(this.#advice(hint?.text), {
      undo: mayAct && state.drafted > 0,
      hint: mayAct && !state.unconfirmed,
      confirm,
    });
    byId("controls").hidden = this.seat === null || Boolean(state.outcome);
    byId("hint").hidden = state.seats.filter(({ who }) => who === "human").length > 1;
    fill(byId("rules"), this.#rules());
    showSeats(this, this.board.step);
    this.#reviewPanel?.show();
    for (const show of [showOffers, showLinks, showMoves]) show(this);
    this.#tick();
  }

  #tick() {
    if (this.state?.time) {
      showClocks(this.state.time, this.#isNew ? 0 : (performance.now() - this.#heardAt) / 1000);
    }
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
