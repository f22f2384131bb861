// A player's page, as anyone sees it.

import { get, missing } from "../../kit/api.js";
import { avatar } from "../../kit/avatar.js";
import { h } from "../../kit/dom.js";
import { live } from "../../kit/live.js";
import { ensurePlayer, isMe, isRegistered } from "../../kit/session.js";
import { action, badge, empty, link, paged, panel, row, rows } from "../../kit/widgets.js";
import { day, gameTitle, listed, ordinal, when } from "../../kit/words.js";
import { bought } from "../../play/results.js";
import { reviewedPlayPanel } from "../review/review.js";
import { block } from "../safety.js";
import { friendButtons, inviteButton, removeButton, standingWith } from "./friendship.js";
import { countryName } from "./profile.js";
import { record, statisticsPanel } from "./statistics.js";

/** Each is given the profile and a signal, and gives a panel or nothing. */
const SECTIONS = [statisticsPanel, ratingsPanel, reviewedPlayPanel, gamesPanel];

export async function playerScreen({ show, signal }, id) {
  await ensurePlayer();
  const player = await get(`/players/${id}`, signal);
  const [buttons, ...panels] = await Promise.all([
    isMe(player) ? ownButtons() : live((update) => dealings(player, update, signal), signal),
    ...SECTIONS.map((section) => section(player, signal)),
  ]);
  const about = [
    player.guest && "A guest",
    player.country && countryName(player.country),
    `Joined ${day(player.created_at)}`,
    bought(player),
  ];
  const title = h("div", h("h1", player.name), h("p", about.filter(Boolean).join(" · ")));
  show(
    h(
      "div.page",
      h("header.profile", avatar(player, "large"), title),
      buttons,
      h("div.columns", panels),
    ),
  );
}

const ownButtons = () =>
  h("div.buttons", link("Profile and privacy", "#/account/profile"), link("Friends", "#/friends"));

async function dealings(player, update, signal) {
  const [entry, blocks] = await Promise.all([
    get(`/me/friends/${player.id}`, signal).catch(missing),
    get("/me/blocks?limit=200", signal),
  ]);
  if (blocks.results.some((one) => one.player.id === player.id))
    return [h("p", "You have blocked them."), h("p", link("Your blocks", "#/account/blocks"))];
  const isFriend = entry?.status === "friend";
  return [
    entry && h("p", isFriend && "Your friend · ", standingWith(entry)),
    h(
      "div.buttons",
      isRegistered() && !player.guest && friendButtons(player, entry, update),
      isFriend ? removeButton(player, update) : inviteButton(player),
      action("Block", () => block(player).then(update)),
    ),
  ];
}

async function ratingsPanel({ ratings }, signal) {
  if (!ratings.length) return panel("Ratings", empty("No rated games yet."));
  const { results: ladders } = await get("/ladders?limit=200", signal);
  const ratingRow = ({ ladder, standing, ...results }) =>
    row(
      ladders.find(({ slug }) => slug === ladder)?.name ?? ladder,
      record(results),
      standing.rank && badge(ordinal(standing.rank)),
      standing.provisional && badge("Provisional"),
      h("strong", standing.rating),
    );
  return panel("Ratings", h("ul.rows", ratings.map(ratingRow)));
}

async function gamesPanel({ id }, signal) {
  function gameRow(game) {
    const others = game.players.filter((_, seat) => seat !== game.seat);
    const place = game.result.places[game.seat];
    return row(
      listed(others.map((player) => player?.name ?? "the CPU")),
      `${gameTitle(game)} · ${when(game.ended_at)}`,
      badge(ordinal(place), place === 1 ? "good" : "plain"),
      link("Replay", `#/games/${game.id}/replay`),
    );
  }
  const games = await paged(`/players/${id}/games?limit=5`, rows(gameRow), "None yet.", signal);
  return panel("Ranked and tournament games", games);
}
