// The tables of a tournament.

import { get } from "../kit/api.js";
import { named } from "../kit/avatar.js";
import { link, paged, row, rows } from "../kit/widgets.js";
import { ordinal, timeOfDay } from "../kit/words.js";
import { isArena } from "./arena.js";

/** The id of the tournament game that awaits the player, if one does. */
export const ownGame = async (signal) => (await get("/me/overview", signal)).tournament?.game;

/** The latest round's, or in an arena those being played. */
export function tablesOf(event, own, signal) {
  const wanted = isArena(event) ? "live=true&limit=10" : `round=${event.round}`;
  return paged(
    `/tournaments/${event.id}/pairings?${wanted}`,
    rows((pairing) => pairingRow(pairing, own, event.status === "cancelled")),
    isArena(event) ? "No game is being played just now." : "No tables yet.",
    signal,
  );
}

export const tablesTitle = (event) => (isArena(event) ? "Playing now" : `Round ${event.round}`);

function pairingRow(pairing, own, isCancelled) {
  const { table, players, games, places, absent, overridden, ends_at } = pairing;
  const isBye = players.length === 1;
  function placed({ id, name }, at) {
    if (absent.includes(id)) return `${name} (no-show)`;
    return places && !isBye ? `${name} (${ordinal(places[at])})` : name;
  }
  const notes = [
    isBye ? "Bye" : `Table ${table}`,
    overridden && "the director set this result",
    isCancelled && !places && "cancelled",
    ends_at && `time is up at ${timeOfDay(ends_at)}`,
  ];
  const game = games.at(-1);
  function way() {
    if (places) return link("Replay", `#/games/${game}/replay`);
    return link(
      game === own ? "Play" : "Watch",
      `#/games/${game}`,
      game === own ? "primary" : "plain",
    );
  }
  const wasDealt = game && players.length - absent.length > 1;
  return row(
    players.map((player, at) => [at > 0 && " v ", named(player, placed(player, at))]),
    notes.filter(Boolean).join(" · "),
    wasDealt && way(),
  );
}
