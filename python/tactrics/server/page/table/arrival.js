// Coming to a table: with a seat's own link, with an invitation, or to watch.

import { request } from "../base/connection.js";
import { card, fill, guarded, html, link, reveal } from "../base/dom.js";
import { tr } from "../base/language.js";
import { noteTable, pathOf, randomToken, recall, remember, takeToken } from "../base/memory.js";
import { Table } from "./table.js";

/** Asks for a name, and gives the token of the seat that was taken. */
async function join(id, invitation, { longest_name }) {
  const { tables: [table] } = await request("summaries", { tables: [id] });
  if (!table) throw new Error(tr("There is no such table."));
  const name = html("input", {
    value: recall("name"),
    maxlength: longest_name,
    autocomplete: "nickname",
  });
  // The browser makes the token, so that asking again after a lost answer takes no second seat.
  const token = recall(`joining/${id}`) ?? randomToken();
  return new Promise((joined) => {
    const submit = guarded(async () => {
      remember(`joining/${id}`, token);
      await request(`tables/${id}/join`, { invitation, token, name: name.value });
      if (name.value.trim()) remember("name", name.value.trim());
      noteTable(id, { token, invitation });
      main.hidden = true;
      joined(token);
    });
    const onsubmit = (event) => submit(event.preventDefault());
    const form = html(
      "form",
      { class: "beside", onsubmit },
      html(
        "h1",
        {},
        table.host
          ? tr("{name} invites you to a game", { name: table.host })
          : tr("You are invited to a game"),
      ),
      html("p", { id: "invited-to" }, table.rules),
      html("label", {}, tr("Your name"), name),
      html("button", { class: "primary" }, tr("Take a seat")),
      link(tr("Only watch"), pathOf(id)),
    );
    const main = fill(reveal("text", tr("Invitation")), card(null, form));
    name.focus();
  });
}

export async function show(options) {
  const id = location.pathname.split("/")[2], invitation = location.hash.match(/^#join-(\w+)/)?.[1];
  const own = invitation ? recall(`table/${id}`)?.token : takeToken(id);
  // The cookie has the seat, even if the browser's storage has been cleared since.
  let token = own ?? (await request(`tables/${id}/seat`)).token;
  if (invitation) {
    token ??= await join(id, invitation, options);
    history.replaceState(null, "", location.pathname);
  }
  new Table(id, token, options);
}
