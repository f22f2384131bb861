import { client, get, remove } from "../../kit/api.js";
import { h, paint } from "../../kit/dom.js";
import { live } from "../../kit/live.js";
import { toast } from "../../kit/notices.js";
import { ensurePlayer, isMe, isRegistered } from "../../kit/session.js";
import {
  action,
  copyLink,
  empty,
  field,
  form,
  link,
  page,
  panel,
  registerFirst,
} from "../../kit/widgets.js";
import { when } from "../../kit/words.js";
import {
  friendButtons,
  friendEntries,
  inviteButton,
  playerRow,
  standingWith,
} from "./friendship.js";

const FIRST_SHOWN = 8;
const MOST_FOUND = 10;

export async function friendsScreen({ show, signal }) {
  await ensurePlayer();
  const { results: opponents } = await get("/me/opponents", signal);
  const [found, recent, opened] = [h("div.stack"), h("div.stack"), new Set()];
  let [entries, matches, update] = [[], null, null];

  function personRow(player, detail, canBeFriend = isRegistered()) {
    if (isMe(player)) return playerRow(player, "You");
    const entry = entries.find((one) => one.player.id === player.id);
    const buttons = canBeFriend ? friendButtons(player, entry, update) : inviteButton(player);
    return playerRow(player, standingWith(entry) ?? detail, buttons);
  }

  /** A long list begins short, so that the panels under it stay within reach. */
  function shortened(name, items, toRow) {
    const shown = opened.has(name) ? items : items.slice(0, FIRST_SHOWN);
    const open = () => (opened.add(name), update());
    return [
      h("ul.rows", shown.map(toRow)),
      shown.length < items.length && action(`Show all ${items.length}`, open, "quiet"),
    ];
  }

  function paintStrangers() {
    const opponentRow = ({ player, guest, at }) =>
      personRow(player, when(at), isRegistered() && !guest);
    repaint(
      recent,
      opponents.length
        ? shortened("opponents", opponents, opponentRow)
        : empty("The people whom you play will appear here."),
    );
    const matchRows = matches?.results.map((player) => personRow(player));
    repaint(found, [
      matchRows && (matchRows.length ? h("ul.rows", matchRows) : empty("Nobody's name starts so.")),
      matches?.next && empty("There are more. Type more of the name."),
    ]);
  }

  async function lists(again) {
    [entries, update] = [await friendEntries(signal), again];
    paintStrangers();
    if (!isRegistered()) return panel("Your friends", registerFirst("have friends"));
    function group(title, status, whenEmpty) {
      const listed = entries.filter((one) => one.status === status);
      listed.sort((one, other) => other.online - one.online);
      if (!listed.length) return whenEmpty && panel(title, empty(whenEmpty));
      return panel(
        title,
        shortened(status, listed, ({ player }) => personRow(player)),
      );
    }
    return [
      group("Friend requests", "received"),
      group("Your friends", "friend", "Find a player by name, or share your link."),
      group("Waiting for an answer", "sent"),
    ];
  }

  async function search({ name }) {
    matches = await get(`/players?${new URLSearchParams({ name, limit: MOST_FOUND })}`, signal);
    paintStrangers();
  }
  const name = field("The start of their name", "name", {
    type: "search",
    required: true,
    maxlength: 30,
    autocomplete: "off",
  });
  show(
    page(
      "Friends",
      null,
      h(
        "div.columns",
        await live(lists, signal),
        h(
          "div.stack",
          panel(
            "Find a player",
            form(search, h("div.inline", name, h("button.primary", "Search"))),
            found,
          ),
          linkPanel(),
          panel("Recent opponents", recent),
          h("p", link("Profile and privacy", "#/account/profile")),
        ),
      ),
    ),
  );
}

/** A needless repaint would swallow a tap that is under way. */
function repaint(element, content) {
  const fresh = h("div.stack", content);
  if (!fresh.isEqualNode(element)) paint(element, [...fresh.childNodes]);
}

function linkPanel() {
  const body = h("div.stack");
  async function share() {
    const { code, expires_at } = await client.put("/me/invite-link");
    const hash = `#/invite/${code}`;
    const address = { value: new URL(hash, location.href), readonly: true };
    paint(
      body,
      field(`It works until ${when(expires_at)}`, "link", address),
      h("div.buttons", copyLink("Copy link", hash), action("Withdraw link", withdraw)),
    );
  }
  async function withdraw() {
    await remove("/me/invite-link");
    toast("The link no longer works.");
    offer();
  }
  const offer = () => paint(body, h("p", action("Get my link", share)));
  offer();
  const power = isRegistered() ? "become your friend, or start" : "start";
  const about = `For a day, whoever opens your link can ${power} a game with you.`;
  return panel("Invite by link", h("p.callout", about), body);
}
