import { request } from "./connection.js";
import { byId, warn } from "./dom.js";
import { showHome } from "./home.js";
import { recall, remember, takeToken } from "./memory.js";
import { Table } from "./table.js";

const { dataset } = document.documentElement;
dataset.theme = recall("theme") ?? "";
byId("theme").addEventListener("click", () => {
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", (dataset.theme = isDark ? "light" : "dark"));
});
byId("open-help").addEventListener("click", () => /** @type {HTMLDialogElement} */ (byId("help")).showModal());

// Another seat's link differs only after the #, for which a browser loads nothing by itself.
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

const id = location.pathname.match(/^\/t\/([\w-]+)/)?.[1];
/** The seat that this browser has at the table, even if its storage has been cleared since. */
const findToken = async () => takeToken(id) ?? (await request(`tables/${id}/seat`)).token;

request("options")
  .then(async (options) => (id ? new Table(id, await findToken(), options) : showHome(options)))
  .catch((error) => warn(error.message));
