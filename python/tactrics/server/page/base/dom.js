// Making elements. Text only ever becomes a text node, so nobody's name can become markup.

export const SEATS = "ABCDEF";

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (![false, null, undefined].includes(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces the element's children. Lists are flattened, and what is false or missing is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const drawnFrom = new WeakMap();

/** Fills the element only when `inputs` have changed, so that focus and half-made clicks survive. */
export function refill(element, inputs, make) {
  const key = JSON.stringify(inputs);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  fill(element, make());
}

export const button = (text, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, text);

export const chip = (seat, colour) => html("span", { class: `chip ${colour}` }, SEATS[seat]);

/** An opponent's picture. Its name always stands beside it. */
export const portrait = (level) =>
  html("img", { class: "portrait", src: `/portraits/${level}.svg`, alt: "", loading: "lazy" });

/** Has the browser save a text as a file. */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Shows one of index.html's `main` elements, and names the tab. */
export function reveal(id, title) {
  byId(id).hidden = false;
  if (title) document.title = `${title} · Tactrics`;
  return byId(id);
}

export const link = (text, href, attributes = {}) =>
  html("a", { class: "button", href, ...attributes }, text);

export const card = (title, ...children) =>
  html("section", { class: "card" }, title && html("h2", {}, title), children);

export const row = (...children) => html("div", { class: "row wrap" }, children);

/** A handler whose failure is shown in the banner. */
export const guarded = (work) => async (...given) => {
  try {
    warn("");
    await work(...given);
  } catch (error) {
    warn(error.message);
  }
};

export function warn(text) {
  fill(byId("banner"), text).hidden = !text;
}
