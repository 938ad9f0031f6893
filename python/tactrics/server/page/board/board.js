// Drawing the board, and moving what is on it. It is told what to show, and knows no rule.

import { fill, SEATS, svg } from "../base/dom.js";
import { tr } from "../base/language.js";
import { around, arrow, circle, hexagon, parts, SIDE, star, straightArrow } from "./shape.js";
import { legible } from "../base/words.js";

const KNOB = 17;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const polygon = (points, kind) => svg("polygon", { points: points.join(" "), class: kind });
const at = (centre, attributes, ...children) =>
  svg("g", { transform: `translate(${centre})`, ...attributes }, children);
const rider = (radius) => svg("path", { d: `M${star(radius).join("L")}z`, class: "star" });

/** Calls `frame` with a share that rises to 1. A hidden tab gets no frames, so a timer ends it. */
function tween(milliseconds, frame) {
  if (calm.matches || document.hidden) return;
  const began = performance.now();
  let request = requestAnimationFrame(function next() {
    const share = Math.min((performance.now() - began) / milliseconds, 1);
    frame(share * share * (3 - 2 * share));
    request = requestAnimationFrame(next);
  });
  return new Promise((done) =>
    setTimeout(() => done(cancelAnimationFrame(request)), milliseconds + 20)
  );
}

export class Board {
  #layers = {};
  #towers = {};
  #twisted = null;

  /** @param {Element} element @param {import("./shape.js").Shape} shape */
  constructor(element, shape) {
    this.element = element;
    this.shape = shape;
    /** @type {string[]} */
    this.colours = [];
    for (
      const name of ["targets", "ghosts", "routers", "ring", "marks", "notes", "towers", "offers"]
    ) {
      this.#layers[name] = svg("g", { class: name === "ring" ? null : name });
    }
    for (const tower of shape.towers) {
      this.#towers[tower] = at(shape.centres[tower], {
        role: element.getAttribute("role") === "group" && "button",
        "data-tower": tower,
      });
    }
    fill(this.#layers.towers, Object.values(this.#towers));
    for (const name of ["targets", "routers", "marks", "notes"]) {
      this.#layers[name].ariaHidden = "true";
    }
    const cells = shape.corners.map((corners, cell) => {
      const isDown = corners.filter(([, y]) => y < shape.centres[cell][1]).length === 2;
      return polygon(shape.triangle(cell, 0.84), isDown ? "cell down" : "cell");
    });
    element.setAttribute("viewBox", "-318 -278 636 556");
    fill(element, polygon(hexagon([0, 0], 3 * SIDE), "frame"), cells, Object.values(this.#layers));
  }

  setSeats(colours, targets) {
    this.colours = colours;
    const drawn = [...targets].map((tower, seat) => {
      // Seats may share a target. Their outlines then lie inside each other.
      const before = [...targets].slice(0, seat).filter((other) => other === tower).length;
      const outline = hexagon(this.shape.centres[tower], SIDE - 8 * before);
      const sharers = [...targets].filter((other) => other === tower).length;
      const cells = this.shape.rings[tower].filter((_, i) => i % sharers === before);
      const letters = cells.map((cell) =>
        at(this.shape.centres[cell], {}, svg("text", {}, SEATS[seat]))
      );
      return svg(
        "g",
        { class: `target ${colours[seat]}` },
        polygon(outline, "halo"),
        polygon(outline),
        letters,
      );
    });
    fill(this.#layers.targets, drawn);
  }

  /** `recent` are the steps whose actions are marked, and `before` is the step before those. */
  show(step, recent = [], before = step, won = null) {
    this.step = step;
    this.#twisted = null;
    const cells = [...step.cells.matchAll(/[A-F]/g)].map((found) => found.index);
    fill(this.#layers.routers, cells.map((cell) => this.#router(cell)));
    const left = [...before.cells.matchAll(/[A-F]/g)].filter((found) =>
      step.cells[found.index] === "."
    );
    const ghost = (found) =>
      polygon(this.shape.triangle(found.index, 0.62), `ghost ${this.#colourOf(found[0])}`);
    fill(this.#layers.ghosts, left.map(ghost));
    const glow = won && polygon(hexagon(this.shape.centres[won], SIDE), "won");
    fill(this.#layers.marks, glow, this.#marks(recent));
    for (const tower of this.shape.towers) this.#drawTower(tower);
  }

  #colourOf = (letter) => this.colours[SEATS.indexOf(letter)];
  #riderOn = (place) => this.step.riders.findIndex((places) => places.includes(place));

  #router(cell) {
    const letter = this.step.cells[cell], rides = this.#riderOn(cell) >= 0;
    const points = this.shape.triangle(cell, 0.68);
    const face = svg(
      "g",
      { class: rides ? "face rides" : "face" },
      rides && rider(21),
      svg("text", {}, letter),
    );
    const attributes = { class: `router ${this.#colourOf(letter)}`, "data-cell": cell };
    return svg(
      "g",
      attributes,
      polygon(points, "edge"),
      polygon(points),
      at(this.shape.centres[cell], {}, face),
    );
  }

  #drawTower(tower) {
    const element = this.#towers[tower], owner = this.#riderOn(tower);
    const flag = owner >= 0 &&
      at([0, 24], {}, rider(15), svg("text", { class: "owner" }, SEATS[owner]));
    fill(element, svg("circle", { r: KNOB }), svg("text", { y: -1 }, legible(tower)), flag);
    element.classList.remove("claimed", ...this.colours);
    element.classList.add("tower", ...(flag ? ["claimed", this.colours[owner]] : []));
    const holds = (cell) => {
      const seat = this.step.cells[cell];
      return seat === "."
        ? tr("empty")
        : this.#riderOn(cell) >= 0
        ? tr("{seat} with a rider", { seat })
        : seat;
    };
    const name = flag
      ? tr("Tower {tower}, claimed by {seat}.", { tower, seat: SEATS[owner] })
      : tr("Tower {tower}.", { tower });
    if (element.hasAttribute("role")) {
      element.ariaLabel = `${name} ${
        tr("Its ring, clockwise: {cells}", { cells: this.shape.rings[tower].map(holds).join(", ") })
      }`;
    }
  }

  /** An arrow at each tower that was turned, a line for each rider, and the actions' order. */
  #marks(recent) {
    const numbers = new Map(), lines = [];
    const played = recent.filter((step) => step.action !== "end"),
      hasSeveral = played.some(({ seat }) => seat !== played[0].seat);
    played.forEach(({ action, seat }, i) => {
      const number = (hasSeveral ? SEATS[seat] : "") +
        (1 + i - played.findIndex((step) => step.seat === seat));
      const { tower, way, places } = parts(action), place = tower ?? places[1];
      const turn = {
        d: arrow(27, way, 130),
        transform: `translate(${this.shape.centres[place]}) rotate(${way > 0 ? 0 : 180})`,
      };
      const path = tower
        ? turn
        : { d: `M${places.map((p) => this.shape.centres[p]).join("L")}`, opacity: 0.7 };
      lines.push(
        ["arc halo", "arc"].map((kind) =>
          svg("path", { ...path, class: `${kind} ${this.colours[seat]}` })
        ),
      );
      numbers.set(place, [...(numbers.get(place) ?? []), number]);
    });
    const labels = [...numbers].map(([place, order]) => {
      const text = order.join(" "), width = 11 + 8 * text.length;
      const box = svg("rect", { x: -width / 2, y: -10, width, height: 20, rx: 10 });
      return at(
        around(this.shape.centres[place], 22 + width / 2, 0),
        { class: "order" },
        box,
        svg("text", {}, text),
      );
    });
    return [lines, labels];
  }

  /** Draws arrows and marks as a record writes them: k+, 18>k, 18 or k, after any paint's letter. */
  annotate(texts) {
    const { centres } = this.shape;
    const drawn = (text) => {
      const [, paint, name] = text.match(/^([GRBY]?)(.*)$/), { tower, way, places } = parts(name);
      const [from, to] = places.map((place) => centres[place]);
      const path = tower
        ? {
          d: arrow(38, way, 150),
          transform: `translate(${centres[tower]}) rotate(${way > 0 ? 0 : 180})`,
        }
        : { d: from ? straightArrow(from, to) : circle(centres[name], 28) };
      return ["drawn halo", `drawn paint-${paint || "G"}`].map((kind) =>
        svg("path", { ...path, class: kind })
      );
    };
    fill(this.#layers.notes, texts.filter((text) => text !== "end").map(drawn));
  }

  /** Where a pointer's event is, in the picture's units. */
  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      /** @type {SVGSVGElement} */ (this.element).getScreenCTM().inverse(),
    );
    return [x, y];
  }

  /** What the person may do: `costs` by tower, the `chosen` one, and a rider's way so far and on. */
  invite({ costs, chosen, picked, offered }) {
    const { centres } = this.shape;
    this.element.classList.toggle("active", Object.keys(costs).length > 0);
    for (const [tower, element] of Object.entries(this.#towers)) {
      element.classList.toggle("free", tower in costs && !picked.length);
      element.classList.toggle("costly", costs[tower] > 0);
      element.classList.toggle("chosen", tower === chosen);
      element.ariaDisabled = String(!(tower in costs));
      element.ariaPressed = String(tower === chosen);
      element.setAttribute("tabindex", tower === (chosen ?? "j") ? 0 : -1);
    }
    const offer = (centre, attributes, face) =>
      at(
        centre,
        { class: "offer", role: "button", ...attributes },
        svg("circle", { r: 31, class: "reach" }),
        svg("circle", { r: 20 }),
        face,
      );
    const turns = (chosen in costs ? [-1, 1] : []).map((way) => {
      const names = {
        "data-way": way,
        "aria-label": way > 0
          ? tr("Turn {tower} clockwise", { tower: chosen })
          : tr("Turn {tower} anticlockwise", { tower: chosen }),
      };
      return offer(
        around(centres[chosen], 54 * way, 0),
        names,
        svg("path", { d: arrow(10, way, 250) }),
      );
    });
    const cells = offered.filter(Number.isInteger);
    const puts = offered.map((place) => {
      const key = String(cells.indexOf(place) + 1 || place);
      const name = cells.includes(place)
        ? tr("Put the rider on {key}: the router on cell {place}", { key, place })
        : tr("Put the rider on tower {place}", { place });
      return offer(
        centres[place],
        { "data-place": place, "aria-label": name },
        svg("text", {}, legible(key)),
      );
    });
    const held = picked.map((place) =>
      at(centres[place], {}, svg("circle", { r: 26, class: "picked" }))
    );
    fill(
      this.#layers.ring,
      chosen && !this.#twisted && polygon(hexagon(centres[chosen], SIDE), "ring"),
    );
    fill(this.#layers.offers, !this.#twisted && [turns, held, puts]);
  }

  focus(tower) {
    this.#towers[tower].focus({ preventScroll: true });
  }

  /** Holds a tower's ring at an angle. `show` lets it go. */
  twist(tower, angle) {
    const { centres, rings } = this.shape, layers = this.#layers;
    if (this.#twisted?.tower !== tower) {
      this.show(this.step);
      const routers = [...layers.routers.children].filter((r) =>
        rings[tower].includes(+r.dataset.cell)
      );
      const floor = rings[tower].map((cell) => polygon(this.shape.triangle(cell, 0.84), "cell"));
      const group = svg(
        "g",
        {},
        polygon(hexagon(centres[tower], SIDE), "turntable"),
        floor,
        routers,
      );
      layers.routers.append(group);
      fill(layers.ring);
      fill(layers.offers);
      this.#twisted = { tower, group };
    }
    this.#twisted.angle = angle;
    this.#twisted.group.setAttribute("transform", `rotate(${angle} ${centres[tower]})`);
    for (const face of this.#twisted.group.querySelectorAll(".face")) {
      face.setAttribute("transform", `rotate(${-angle})`);
    }
  }

  /** Plays an action on the step that is shown; with `sense` -1, backwards. */
  async animate(action, milliseconds, sense = 1) {
    const { tower, way, places } = parts(action);
    if (tower) {
      const from = this.#twisted?.tower === tower ? this.#twisted.angle : 0, to = 60 * way * sense;
      const time = (milliseconds * Math.abs(to - from)) / 60;
      await tween(time, (share) => this.twist(tower, from + share * (to - from)));
    } else if (places.length) {
      const [from, to] = places.slice(0, 2).map((place) => this.shape.centres[place]);
      await tween(milliseconds, (share) => {
        const along = sense > 0 ? share : 1 - share;
        fill(this.#layers.marks, at(from.map((v, i) => v + along * (to[i] - v)), {}, rider(21)));
      });
    }
  }
}
