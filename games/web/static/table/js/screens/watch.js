import { get } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { ensurePlayer } from "../kit/session.js";
import { empty, field, form, page, panel } from "../kit/widgets.js";
import { ownGame, tablesOf, tablesTitle } from "./tables.js";
import { EVERY_FORMAT } from "./tournaments.js";

export async function watchScreen({ show, signal }) {
  await ensurePlayer();
  show(
    page(
      "Watch",
      "Ranked and tournament games are public. You see the table, and nobody's hand.",
      h("div.narrow", await live(() => tournamentTables(signal), signal), byLink()),
    ),
  );
}

async function tournamentTables(signal) {
  const { results } = await get(
    `/tournaments?status=running,paused&${EVERY_FORMAT}&limit=10`,
    signal,
  );
  if (!results.length)
    return panel("Tournament tables", empty("No tournament is being played just now."));
  const own = await ownGame(signal);
  const tables = async (event) =>
    panel([event.name, h("small", tablesTitle(event))], await tablesOf(event, own, signal));
  return Promise.all(results.map(tables));
}

function byLink() {
  const open = ({ game }) => (location.hash = `#/games/${game.trim().split("/games/").at(-1)}`);
  const address = field("The link that a player gave you, or the game's id", "game", {
    required: true,
    autocomplete: "off",
  });
  return panel("A ranked game", form(open, h("div.inline", address, h("button.primary", "Watch"))));
}
