// The analysis board. The browser keeps one tree for each start, so that a reload loses nothing.

import { Advisers } from "./advisers.js";
import { API, request } from "../base/connection.js";
import { button, byId, card, download, fill, guarded, html, link, row, warn } from "../base/dom.js";
import { tr } from "../base/language.js";
import { fillSide } from "../base/layout.js";
import { linkField } from "../table/links.js";
import { recall, remember } from "../base/memory.js";
import { Practice } from "../practice/practice.js";
import { Node } from "./tree.js";
import { variation } from "./variations.js";

const GLYPHS = ["!!", "!", "!?", "?!", "?", "??"];

/** A view's address for a position, which does not say its standoff rule itself. */
const at = (view, position, standoff) =>
  `/${view}?${new URLSearchParams(standoff === "off" ? { position } : { position, standoff })}`;

class Analysis extends Practice {
  #study = null;
  #root = null;
  #node = null;
  /** The study as it was before something was deleted or replaced. */
  #before = null;
  #parts = {
    tree: html("div", { id: "tree", tabindex: 0 }),
    notes: html("div", { class: "beside" }),
    links: html("div", { class: "beside" }),
    games: html("ol"),
  };

  constructor(options) {
    super(options, tr("Analysis board"));
    this.advisers = new Advisers(
      this,
      (turn) => turn.forEach((action) => this.command({ type: "play", action })),
    );
    const { tree, notes, links, games } = this.#parts;
    const file = html("input", {
      type: "file",
      onchange: guarded(() => file.files[0] && this.openRecord(file.files[0])),
    });
    const steps = { first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End" };
    for (const [id, key] of Object.entries(steps)) {
      byId(id).addEventListener("click", () => this.#walk(key));
    }
    byId("steps").hidden = false;
    const moves = Object.assign(card(null, tree), { id: "history" });
    const keep = card(
      null,
      button(tr("Save as .tgn"), guarded(() => this.#save())),
      html("label", {}, tr("Open a record (.tgn)"), file),
      games,
      links,
    );
    fillSide({
      panel: [this.advisers.lines, moves],
      extras: [this.advisers.extras, card(null, notes), keep],
    });
    fill(byId("hint"), tr("Best"));
    this.#letDraw();
  }

  async open(study, actions = []) {
    const root = Node.of(study.nodes), { start, standoff, max_turns, colours } = study;
    await request("position", { start, standoff, max_turns });
    [this.#study, this.#root, this.colours] = [
      study,
      root,
      colours?.length ? colours : this.options.colours,
    ];
    await this.begin({ start, standoff, max_turns }, actions);
    history.replaceState(null, "", "/analysis");
  }

  async openRecord(file, number) {
    const found = await request(number ? `tree?game=${number}` : "tree", file);
    const choice = (title, i) =>
      html(
        "li",
        {},
        button(title, guarded(() => this.openRecord(file, i + 1)), { class: "plain" }),
      );
    fill(this.#parts.games, found.games?.map(choice));
    if (found.games) return;
    this.#before = recall(`study/${found.start}`);
    await this.open(found);
  }

  get #kept() {
    return { ...this.#study, nodes: this.#root.list(), actions: this.#node.actions };
  }

  async #save() {
    download("analysis.tgn", (await request("record", this.#kept)).record);
  }

  // The tree

  arrived(before) {
    let node = this.#root;
    for (const action of this.actions) {
      node = node.after(action) ??
        new Node(node, { action, turn: before.turn, seat: before.mover });
    }
    this.#node = node;
    this.advisers.follow();
    this.#showTree();
    this.#showNotes();
    const { position, house_text } = this.view, { standoff } = this.#study;
    fill(
      this.#parts.links,
      linkField(
        tr("Link to this position"),
        new URL(at("analysis", position, standoff), location.href).href,
      ),
      row(
        link(tr("Edit the position"), at("editor", position, standoff)),
        link(tr("Play from here"), at("new", position, standoff)),
      ),
      html("p", { class: "note" }, house_text),
    );
  }

  #showTree() {
    const { tree } = this.#parts, [first] = this.#root.children, { start } = this.#study;
    fill(
      tree,
      first
        ? variation(first, this.#node, (node) => this.later(() => this.go(node.actions)))
        : html(
          "p",
          { class: "note" },
          tr("Play any turns, for all seats. Go back and play another to make a variation."),
        ),
    );
    const current = tree.querySelector(/** @type {"button"} */ ("[aria-current]"));
    if (current) tree.scrollTop = current.offsetTop - tree.clientHeight / 2;
    if (!(remember(`study/${start}`, this.#kept) && remember("study", start))) {
      warn(tr("This browser does not keep the analysis. Save it as a file."));
    }
  }

  #note(changes) {
    Object.assign(this.#node.notes, changes);
    this.#showTree();
    this.changed();
  }

  #showNotes() {
    const node = this.#node, { nags, comment } = node.notes, glyph = nags.match(/^[!?]*/)[0];
    const change = (work) => () => this.later(async () => await this.go((work() ?? node).actions));
    const remove = () => {
      this.#before = this.#kept;
      if (node.parent) node.remove();
      else node.children = [];
      return node.parent;
    };
    const restore = () => {
      const study = this.#before;
      this.#before = null;
      this.later(() => this.open(study, study.actions));
    };
    const glyphs = html("select", {
      disabled: !node.parent,
      onchange: () => this.#note({ nags: glyphs.value + nags.slice(glyph.length) }),
    }, ["", ...GLYPHS].map((value) => html("option", { selected: value === glyph }, value)));
    const words = html("input", {
      value: comment,
      maxlength: 2000,
      oninput: () => this.#note({ comment: words.value }),
    });
    fill(
      this.#parts.notes,
      row(
        button(tr("Promote"), change(() => node.promote()), { disabled: !node.branch }),
        button(node.parent ? tr("Delete from here") : tr("Delete all"), change(remove)),
        this.#before && button(tr("Bring back"), restore),
      ),
      html(
        "div",
        { class: "fields" },
        html("label", { class: "short" }, tr("Mark"), glyphs),
        html("label", {}, tr("Comment"), words),
      ),
    );
  }

  /** The right button marks a place, or is dragged for an arrow. */
  #letDraw() {
    const { element, shape } = this.board,
      placeOf = (event) => shape.placeAt(this.board.pointOf(event));
    let from = null;
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    element.addEventListener("pointerdown", (event) => (from = placeOf(event)));
    element.addEventListener("pointerup", (/** @type {PointerEvent} */ event) => {
      if (event.button !== 2 || from === null) return;
      const to = placeOf(event),
        [kind, text] = to === from ? ["marks", `G${to}`] : ["arrows", `G${from}>${to}`],
        known = this.#node.notes[kind];
      this.#note({
        [kind]: known.includes(text) ? known.filter((other) => other !== text) : [...known, text],
      });
    });
  }

  get drawn() {
    return [...this.#node.notes.arrows, ...this.#node.notes.marks];
  }

  askHint() {
    for (const action of this.advisers.best ?? []) this.command({ type: "play", action });
    return Promise.resolve();
  }

  #walk(key) {
    const ways = {
      ArrowLeft: (node) => node.parent,
      ArrowRight: (node) => node.children[0],
      y: (node) => node.children[0],
      ArrowUp: (node) => node.other(-1),
      ArrowDown: (node) => node.other(1),
      Home: () => this.#root,
      End: (node) => node.end,
    };
    if (Object.hasOwn(ways, key)) {
      this.later(async () =>
        ways[key](this.#node) && (await this.go(ways[key](this.#node).actions))
      );
    }
    return Object.hasOwn(ways, key);
  }

  key(event) {
    return (!event.target.closest("[data-tower]") || event.key === "y" || !this.hand.chosen) &&
        this.#walk(event.key) || super.key(event);
  }
}

export async function show(options) {
  const query = new URLSearchParams(location.search), board = new Analysis(options);
  if (query.has("table")) {
    const response = await fetch(`${API}/tables/${encodeURIComponent(query.get("table"))}/record`);
    if (!response.ok) throw new Error(tr("There is no such table."));
    return await board.openRecord(await response.blob());
  }
  const start = query.get("position") ?? recall("study") ?? options.start.position;
  const study = recall(`study/${start}`) ??
    { start, standoff: start.includes("komi") ? "nearest:10" : "off", nodes: [{}] };
  study.standoff = query.get("standoff") ?? study.standoff;
  await board.open(study, query.has("position") ? [] : study.actions);
}
