// The page's texts in the reader's language. The server has them from its gettext catalogues.

const ATTRIBUTES = ["aria-label", "title", "placeholder", "label"];
let texts = null, plurals = [1, 0, 1];

const filled = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

function forms(text) {
  if (texts && !Object.hasOwn(texts, text)) console.error(`No translation: ${text}`);
  return texts?.[text];
}

/** The text, with its {names} filled in. `make texts` collects what is written in these calls. */
export const tr = (text, values = {}) => filled(forms(text)?.[0] ?? text, values);

export function trn(one, many, count, values = {}) {
  const form = plurals[count < 200 ? count : 100 + (count % 100)];
  return filled(forms(one)?.[form] ?? (count === 1 ? one : many), { count, ...values });
}

/** A text that `tr` will be given later. */
export const marked = (text) => text;

export const percent = (share) =>
  share.toLocaleString(document.documentElement.lang, { style: "percent" });

/** Takes the server's texts, and translates what index.html says. */
export function speak(options) {
  document.documentElement.lang = options.language;
  plurals = options.plurals;
  if (options.language === "en") return;
  texts = options.texts;
  for (const element of document.body.querySelectorAll(/** @type {"p"} */ ("*:not(noscript)"))) {
    if (element.closest('[translate="no"]')) continue;
    for (const name of ATTRIBUTES.filter((name) => element.hasAttribute(name))) {
      element.setAttribute(name, tr(element.getAttribute(name)));
    }
    for (const node of element.childNodes) {
      const text = node.nodeType === Node.TEXT_NODE ? node.nodeValue.trim() : "";
      if (/[a-z]{2}/i.test(text)) node.nodeValue = node.nodeValue.replace(text, tr(text));
    }
  }
}
