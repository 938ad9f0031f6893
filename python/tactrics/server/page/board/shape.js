// Where cells and towers are in the picture. A place is a cell's number or a tower's letter.

export const SIDE = 100;

const point = ([x, y]) => [((x - 6) * SIDE) / 2, ((y - 3) * SIDE * Math.sqrt(3)) / 2];
/** @type {(from: number[], to: number[]) => number} */
export const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
/** @type {(from: number[], to: number[]) => number} */
export const degrees = ([x, y], [u, v]) => (Math.atan2(v - y, u - x) * 180) / Math.PI;

/** @param {number[]} centre @param {number} radius @param {number} angle */
export function around([x, y], radius, angle) {
  const radians = (angle * Math.PI) / 180;
  return [x + radius * Math.cos(radians), y + radius * Math.sin(radians)];
}

export const hexagon = (centre, radius) =>
  [0, 1, 2, 3, 4, 5].map((i) => around(centre, radius, 60 * i));

export const star = (radius) =>
  Array.from({ length: 10 }, (_, i) => around([0, 0], i % 2 ? 0.58 * radius : radius, 36 * i - 90));

/** A path over the top of a circle round the origin, with its arrowhead. */
export function arrow(radius, way, sweep) {
  const [from, to] = [-90 - (way * sweep) / 2, -90 + (way * sweep) / 2];
  const tip = around([0, 0], radius, to);
  const barbs = [25, 115].map((angle) =>
    around(tip, 8, to - way * (angle + (radius > 20 ? 25 : 40)))
  );
  const arc = `A${radius} ${radius} 0 ${sweep > 180 ? 1 : 0} ${way > 0 ? 1 : 0} ${tip}`;
  return `M${around([0, 0], radius, from)}${arc}M${barbs[0]}L${tip}L${barbs[1]}`;
}

export function straightArrow(from, to) {
  const barbs = [-28, 28].map((angle) => around(to, 18, degrees(to, from) + angle));
  return `M${from}L${to}M${barbs[0]}L${to}L${barbs[1]}`;
}

/** @param {number[]} centre @param {number} radius */
export const circle = ([x, y], radius) => `M${x - radius} ${y}a${radius} ${radius} 0 1 0 0 -0.01z`;

/** An action's name, taken apart: the tower and the way that it turns, or a rider's places. */
export function parts(action) {
  const [, tower, sign] = action?.match(/^([a-s])([+-])$/) ?? [];
  const places = action?.includes(">") ? action.split(">") : [];
  return { tower, way: sign === "+" ? 1 : -1, places: places.map((p) => (isNaN(p) ? p : +p)) };
}

export class Shape {
  constructor({ cells, towers }) {
    this.corners = cells.map((corners) => corners.map(point));
    this.towers = Object.keys(towers);
    this.rings = Object.fromEntries(this.towers.map((tower) => [tower, towers[tower].ring]));
    const middle = (points) => [0, 1].map((i) => points.reduce((sum, p) => sum + p[i] / 3, 0));
    this.centres = {
      ...this.corners.map(middle),
      ...Object.fromEntries(this.towers.map((tower) => [tower, point(towers[tower].at)])),
    };
  }

  /** A cell's corners, drawn in towards its centre. */
  triangle(cell, size) {
    const centre = this.centres[cell];
    return this.corners[cell].map((corner) =>
      corner.map((v, i) => centre[i] + size * (v - centre[i]))
    );
  }

  nearest(places, at) {
    const away = (place) => distance(this.centres[place], at);
    return places.reduce((best, place) => (away(place) < away(best) ? place : best));
  }

  cellAt(point) {
    return this.nearest([...this.corners.keys()], point);
  }

  /** The tower whose knob is there, or else the cell. */
  placeAt(point) {
    const tower = this.nearest(this.towers, point);
    return distance(this.centres[tower], point) < 0.25 * SIDE ? tower : this.cellAt(point);
  }

  /** The next tower in a direction. Up and down zigzag, and so keep to one column. */
  beside(tower, [dx, dy]) {
    const [x, y] = this.centres[tower];
    return this.nearest(this.towers, [x + dx * SIDE - Math.sign(x || 1), y + dy * SIDE]);
  }
}
