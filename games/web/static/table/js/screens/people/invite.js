// Where an invitation link leads.

import { get, missing, post } from "../../kit/api.js";
import { h } from "../../kit/dom.js";
import { ensurePlayer, isMe, isRegistered } from "../../kit/session.js";
import { action, link, page, panel, registerFirst } from "../../kit/widgets.js";
import { when } from "../../kit/words.js";
import { gameForm } from "../new-game.js";

export async function inviteScreen({ show, signal, reload }, code) {
  await ensurePlayer();
  const { player, expires_at } = await get(`/invite-links/${code}`, signal);
  const until = `It works until ${when(expires_at)}.`;
  if (isMe(player)) {
    const back = h("p", link("Back to your friends", "#/friends", "primary"));
    return show(page("This is your own link", `Send it to a friend. ${until}`, back));
  }
  const [{ guest }, entry] = await Promise.all([
    get(`/players/${player.id}`, signal),
    get(`/me/friends/${player.id}`, signal).catch(missing),
  ]);
  function friendship() {
    if (entry?.status === "friend") return h("p.callout", `You and ${player.name} are friends.`);
    if (!isRegistered()) return registerFirst(`become friends with ${player.name}`);
    const accept = () => post(`/invite-links/${code}/accept`).then(reload);
    return h("p", action("Become friends", accept, "primary"));
  }
  const told = h("p.callout", `${player.name} is told, and the game begins when they join.`);
  show(
    page(
      `${player.name} invites you`,
      until,
      h(
        "div.narrow",
        !guest && panel("Friends", friendship()),
        panel("Play", told, gameForm({ link: code }, "Open a table")),
      ),
    ),
  );
}
