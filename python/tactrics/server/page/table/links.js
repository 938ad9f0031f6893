// The invitation, the link to watch, and one's own name.

import { request } from "../base/connection.js";
import { button, byId, fill, html, refill, SEATS, svg } from "../base/dom.js";
import { tr } from "../base/language.js";
import { showExtras } from "../base/layout.js";
import { pathOf, recall, remember } from "../base/memory.js";
import { publicSite } from "../base/starting.js";

const QUIET_ZONE = 4;

export function linkField(label, link) {
  const field = html("input", { readonly: true, value: link, onfocus: () => field.select() });
  const copy = button(tr("Copy"), async () => {
    field.select();
    // Only a page from this machine or over TLS has the clipboard.
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    copy.textContent = isCopied || document.execCommand("copy") ? tr("Copied") : tr("Selected");
    setTimeout(() => (copy.textContent = tr("Copy")), 1500);
  });
  return html("div", { class: "fields" }, html("label", {}, label, field), copy);
}

function qrCode(link) {
  const picture = svg("svg", {
    class: "code",
    role: "img",
    "aria-label": tr("The invitation as a QR code"),
  });
  request("code", { link }).then(({ rows }) => {
    const size = rows.length + 2 * QUIET_ZONE;
    const squares = rows.flatMap((row, y) =>
      [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`)
    );
    picture.setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`);
    fill(picture, svg("path", { d: squares.join("") }));
  }, () => picture.remove());
  return picture;
}

/** @param {import("./table.js").Table} table */
export function showLinks(table) {
  const { id, token, seat: mine, state, options, welcome } = table;
  const site = publicSite(options) ?? location.href;
  const link = (to) => new URL(pathOf(id, to), site).href;
  const { tokens = [], invitation } = recall(`table/${id}`) ?? {};
  const name = state.seats[mine]?.name,
    invites = Boolean(invitation) && !state.outcome && state.seats.some((seat) => seat.is_open);
  const rename = ({ target }) => {
    if (!table.isShared) remember("name", target.value.trim());
    table.command({ type: "rename", name: target.value });
  };
  refill(byId("links").lastElementChild, [name, mine, invites], () => [
    invites &&
    [linkField(tr("Invitation"), link(`join-${invitation}`)), qrCode(link(`join-${invitation}`))],
    tokens.map((other, seat) =>
      other && seat !== mine &&
      linkField(tr("Invite a friend to seat {seat}", { seat: SEATS[seat] }), link(other))
    ),
    !publicSite(options) &&
    html(
      "p",
      { class: "note" },
      tr(
        "These links work on this machine only. For others, start the server with --host 0.0.0.0.",
      ),
    ),
    linkField(welcome.is_record ? tr("Link to this game") : tr("Link to watch"), link()),
    name && linkField(tr("Your own seat, for another device or for tactrics join"), link(token)),
    name &&
    html(
      "label",
      {},
      tr("Your name"),
      html("input", {
        value: table.nameOf(mine),
        maxlength: options.longest_name,
        onchange: rename,
      }),
    ),
  ]);
  const isAwaited = invites ||
    state.seats.some((seat, i) => tokens[i] && !seat.present && !seat.commands);
  const panel = byId("links");
  if (isAwaited === panel.classList.contains("urgent")) return;
  panel.classList.toggle("urgent", isAwaited);
  panel.toggleAttribute("open", isAwaited);
  showExtras(isAwaited);
}
