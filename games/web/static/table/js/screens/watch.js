import { get } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { ensurePlayer } from "../kit/session.js";
import { empty, field, form, link, page, paged, panel, row, rows } from "../kit/widgets.js";
import { RULESETS } from "../kit/words.js";
import { ownGame, tablesOf, tablesTitle } from "./tables.js";
import { EVERY_FORMAT } from "./tournaments.js";

export async function watchScreen({ show, signal }) {
  await ensurePlayer();
  const lists = [bestGames, tournamentTables].map((list) => live(() => list(signal), signal));
  show(
    page(
      "Watch",
      "Ranked and tournament games are public. You see the table, and nobody's hand.",
      h("div.narrow", await Promise.all(lists), byLink()),
    ),
  );
}

async function bestGames(signal) {
  function gameRow({ id, ruleset, tournament, players, rating, spectators }) {
    const about = [RULESETS[ruleset], tournament?.name ?? "ranked", `rated ${rating}`];
    return row(
      players.map((player) => player?.name ?? "CPU").join(" v "),
      [...about, `${spectators.toLocaleString("en")} watching`].join(" · "),
      link("Watch", `#/games/${id}`),
    );
  }
  const whenEmpty = "No ranked or tournament game is being played just now.";
  return panel("Best games now", await paged("/watch?limit=10", rows(gameRow), whenEmpty, signal));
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
