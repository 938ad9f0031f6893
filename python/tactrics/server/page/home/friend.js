// A table for a friend, who comes by one link.

import { card, fill, guarded, html, link, reveal } from "../base/dom.js";
import { tr, trn } from "../base/language.js";
import { recall, remember } from "../base/memory.js";
import { publicSite, start } from "../base/starting.js";

const DAYS = [1, 3, 7];

const select = (pairs) =>
  html("select", {}, pairs.map(([value, text]) => html("option", { value }, text)));

export function show(options) {
  const name = html("input", {
    value: recall("name"),
    maxlength: options.longest_name,
    autocomplete: "nickname",
    required: true,
  });
  const rules = select([["", tr("The rulebook's")], ["quick", tr("Quick game (ours)")]]);
  const days = select([
    ["", tr("No limit")],
    ...DAYS.map((count) => [count, trn("{count} day", "{count} days", count)]),
  ]);
  const submit = guarded(async () => {
    remember("name", name.value.trim());
    await start({
      ...(rules.value && options.quick_game),
      names: [name.value, ""],
      days: Number(days.value) || null,
    });
  });
  const warning = !publicSite(options) &&
    html(
      "p",
      { id: "local", class: "error" },
      tr(
        "The link will work on this machine only. For a friend elsewhere, start the server with --host 0.0.0.0.",
      ),
    );
  const form = html(
    "form",
    { class: "beside", onsubmit: (event) => submit(event.preventDefault()) },
    html("h1", {}, tr("Play a friend")),
    warning,
    html("label", {}, tr("Your name"), name),
    html("label", {}, tr("Rules"), rules),
    html("label", {}, tr("Time for a turn"), days),
    html("button", { class: "primary" }, tr("Make the link")),
    link(tr("More players, other rules, clocks and records"), "/new"),
  );
  fill(reveal("text", tr("Play a friend")), card(null, form));
  if (!name.value) name.focus();
}
