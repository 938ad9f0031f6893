// Each address has a view, which is loaded only when it is asked for.

import { request } from "./base/connection.js";
import { warn } from "./base/dom.js";
import { speak } from "./base/language.js";
import { migrate } from "./base/profile.js";
import { applyTheme, offerSettings } from "./base/settings.js";

const VIEWS = {
  "": () => import("./home/home.js"),
  t: () => import("./table/arrival.js"),
  new: () => import("./home/setup.js"),
  friend: () => import("./home/friend.js"),
  learn: () => import("./practice/learn.js"),
  rules: () => import("./practice/rules.js"),
  puzzles: () => import("./practice/puzzles.js"),
  rating: () => import("./home/progress.js"),
  retry: () => import("./practice/retry.js"),
  analysis: () => import("./analysis/analysis.js"),
  editor: () => import("./analysis/editor.js"),
};

applyTheme();
// Another seat's link differs only after the #, for which a browser loads nothing by itself.
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

try {
  const [options, view] = await Promise.all([
    request("options"),
    VIEWS[location.pathname.split("/")[1]](),
  ]);
  speak(options);
  offerSettings(options);
  await migrate().catch((error) => warn(error.message));
  await view.show(options);
} catch (error) {
  warn(error.message);
}
