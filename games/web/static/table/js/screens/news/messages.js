// What staff have announced.

import { client, get, post } from "../../kit/api.js";
import { h } from "../../kit/dom.js";
import { live } from "../../kit/live.js";
import { toast } from "../../kit/notices.js";
import { ensurePlayer } from "../../kit/session.js";
import { action, badge, empty, page, panel, tickBox } from "../../kit/widgets.js";
import { coins, day, listed, when } from "../../kit/words.js";
import { refreshBalance } from "../../masthead.js";

export async function messagesScreen({ show, signal }) {
  await ensurePlayer();
  async function build(update) {
    const { results } = await get("/me/messages?limit=200", signal);
    return results.length ? messageList(results, update) : empty("You have no messages.");
  }
  const [list, settings] = await Promise.all([
    live(build, signal),
    get("/me/message-settings", signal),
  ]);
  const content = h("div.narrow", panel(null, list), pushPanel(settings));
  show(page("Messages", "News and gifts from the house, newest first.", content));
}

/** `update` is called when one of them has changed. */
export const messageList = (messages, update) =>
  h(
    "ul.rows",
    messages.map((message) => messageRow(message, update)),
  );

function messageRow({ id, title, body, language, read, gift, sent_at, ends_at }, update) {
  // Even a refusal is news: the message may have been withdrawn.
  const send = (verb) => post(`/me/messages/${id}/${verb}`).finally(update);
  async function claim() {
    await send("claim");
    toast(`You claimed ${giftInWords(gift)}.`);
    refreshBalance();
  }
  function way() {
    if (gift && !gift.claimed) return action(`Claim ${giftInWords(gift)}`, claim, "primary");
    return !read && action("Mark as read", () => send("read"));
  }
  const giftNote = gift?.claimed
    ? ` · you claimed ${giftInWords(gift)}`
    : ` · claim by ${when(ends_at)}`;
  return h(
    "li.message",
    h("div", h("strong", { lang: language, dir: "auto" }, title), !read && badge("New", "good")),
    h("p", { lang: language, dir: "auto" }, body),
    h("small", day(sent_at), gift && giftNote),
    way(),
  );
}

const giftInWords = (gift) =>
  listed([gift.coins > 0 && coins(gift.coins), gift.item?.name].filter(Boolean));

function pushPanel({ push }) {
  async function change({ target }) {
    const wanted = target.checked;
    await client.put("/me/message-settings", { push: wanted }).catch((error) => {
      target.checked = !wanted;
      throw error;
    });
    toast(wanted ? "Messages may be pushed to your phones." : "Messages are no longer pushed.");
  }
  const detail = "Pushes about your games are sent either way.";
  const attributes = { checked: push, onchange: change };
  return panel(null, tickBox("Push messages to my phones", "push", detail, attributes));
}
