// Blocking and reporting other players.

import { client, get, post, remove } from "../kit/api.js";
import { named } from "../kit/avatar.js";
import { h } from "../kit/dom.js";
import { confirmed, toast } from "../kit/notices.js";
import { ensurePlayer, isMe } from "../kit/session.js";
import {
  action,
  badge,
  choice,
  empty,
  field,
  form,
  link,
  page,
  paged,
  panel,
  row,
  rows,
} from "../kit/widgets.js";
import { gameTitle, sentence, when } from "../kit/words.js";

const CATEGORIES = {
  cheating: "Cheating",
  collusion: "Collusion",
  stalling: "Stalling",
  name: "Their name",
  other: "Other",
};

export async function blocksScreen({ show, signal, reload }) {
  await ensurePlayer();
  const blockRow = ({ player, at }) =>
    row(
      named(player),
      when(at),
      action("Unblock", () => remove(`/me/blocks/${player.id}`).then(reload)),
    );
  const reportRow = ({ player, category, status, at }) =>
    row(player ? named(player) : "A game", `${CATEGORIES[category]} · ${when(at)}`, badge(sentence(status)));
  const [blocks, reports] = await Promise.all([
    paged("/me/blocks", rows(blockRow), "You have blocked nobody.", signal),
    paged("/me/reports", rows(reportRow), "You have reported nobody.", signal),
  ]);
  show(
    page(
      "Blocks and reports",
      [
        "To block or report someone, find them in your ",
        h("a", { href: "#/games" }, "past games"),
        ".",
      ],
      h("div.columns", panel("Blocked", blocks), panel("Your reports", reports)),
    ),
  );
}

export async function reportScreen({ show, signal }, id) {
  await ensurePlayer();
  const view = await get(`/games/${id}`, signal);
  const others = view.seats.map((seat) => seat.player).filter((one) => one && !isMe(one));
  show(
    page(
      "Report or block",
      gameTitle(view),
      h(
        "div.narrow",
        others.map((player) => playerPanel(player, id)),
        !others.length && panel(null, empty("Nobody else is in this game.")),
        h("p", link("Back to the game", `#/games/${id}`)),
      ),
    ),
  );
}

function playerPanel(player, game) {
  const { id, name } = player;
  const outcome = h("p.notice", { role: "status" });
  async function report(fields) {
    await post("/reports", { ...fields, player: id, game });
    outcome.textContent = "The moderators have your report.";
  }
  return panel(
    named(player),
    form(
      report,
      choice("What was wrong?", "category", CATEGORIES),
      field("What happened, if you like", "text", { maxlength: 2000, autocomplete: "off" }),
      h(
        "div.buttons",
        h("button.primary", "Send report"),
        action("Block", () => block({ id, name })),
        link("Their page", `#/players/${id}`),
      ),
    ),
    outcome,
  );
}

export async function block({ id, name }) {
  const effect =
    "Any friendship ends, no ladder will match the two of you, and they cannot invite you.";
  if (!(await confirmed(`Block ${name}?`, `${effect} They are not told.`, "Block"))) return;
  await client.put(`/me/blocks/${id}`);
  toast(`${name} is blocked.`, { href: "#/account/blocks", label: "Your blocks" });
}
