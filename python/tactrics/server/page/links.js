// Invitations, the link to watch, and one's own name.

import { SEATS, button, byId, html, refill } from "./dom.js";
import { pathOf, recall, remember } from "./memory.js";

function linkField(label, link) {
  const field = html("input", { readonly: true, value: link, onfocus: () => field.select() });
  const copy = button("Copy", async () => {
    field.select();
    // Only a page from this machine or over TLS has the clipboard.
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    copy.textContent = isCopied || document.execCommand("copy") ? "Copied" : "Selected";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  return html("div", { class: "fields" }, html("label", {}, label, field), copy);
}

/** @param {import("./table.js").Table} table */
export function showLinks(table) {
  const { id, token, seat: mine, state, options, welcome } = table;
  const isHere = (url) => /^(localhost|127\.|\[::1\])/.test(new URL(url).host);
  const site = isHere(location.href) && !isHere(options.url) ? options.url : location.href;
  const link = (to) => new URL(pathOf(id, to), site).href;
  const invitations = recall(`table/${id}`)?.tokens ?? [];
  const name = state.seats[mine]?.name;
  const rename = ({ target }) => {
    remember("name", target.value.trim());
    table.command({ type: "rename", name: target.value });
  };
  refill(byId("links").lastElementChild, [name, mine], () => [
    invitations.map((other, seat) => other && seat !== mine && linkField(`Invite a friend to seat ${SEATS[seat]}`, link(other))),
    linkField(welcome.is_record ? "Link to this game" : "Link to watch", link()),
    name && linkField("Your own seat, for another device or for tactrics join", link(token)),
    name && html("label", {}, "Your name", html("input", { value: name, maxlength: options.longest_name, onchange: rename })),
    isHere(site) && html("p", { class: "note" }, "These links work on this machine only. For others, start the server with --host 0.0.0.0."),
  ]);
  const isAwaited = state.seats.some((seat, i) => invitations[i] && !seat.present && !seat.commands);
  const panel = byId("links");
  if (isAwaited !== panel.classList.contains("urgent")) panel.toggleAttribute("open", panel.classList.toggle("urgent"));
}
