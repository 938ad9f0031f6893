// Each address has a view, which is loaded only when it is asked for.

import { request } from "./connection.js";
import { warn } from "./dom.js";
import { speak } from "./language.js";
import { applyTheme, offerSettings } from "./settings.js";

const VIEWS = {
  "": () => import("./home.js"),
  t: () => import("./arrival.js"),
  new: () => import("./setup.js"),
  learn: () => import("./learn.js"),
  rules: () => import("./rules.js"),
  puzzles: () => import("./puzzles.js"),
  rating: () => import("./progress.js"),
  retry: () => import("./retry.js"),
  analysis: () => import("./analysis.js"),
  editor: () => import("./editor.js"),
};

applyTheme();
// Another seat's link differs only after the #, for which a browser loads nothing by itself.
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

try {
  const [options, view] = await Promise.all([request("options"), VIEWS[location.pathname.split("/")[1]]()]);
  speak(options);
  offerSettings(options);
  await view.show(options);
} catch (error) {
  warn(error.message);
}
