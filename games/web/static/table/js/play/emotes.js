// Set phrases: choosing one, and showing each beside the seat that sent it.

import { onEmote } from "../inbox.js";
import { client, post, remove } from "../kit/api.js";
import { h, icon } from "../kit/dom.js";
import { announce, ask } from "../kit/notices.js";
import { everyPage } from "../kit/widgets.js";

const SHOWN_MS = 5000;

/** The button that sends one. From now on, the others' are shown on the `felt`. */
export function emoteButton(game, felt) {
  onEmote((notice) => {
    if (notice.game !== game.id) return;
    showBubble(felt, notice.seat, notice);
    announce(`${notice.player.name} says: ${notice.text}`);
  }, game.signal);

  async function choose() {
    const [emotes, mutes] = await Promise.all(
      ["/emotes", "/me/mutes"].map((path) => everyPage(`${path}?limit=200`, game.signal)),
    );
    const option = (answer) => (emote) =>
      h(
        "button.option",
        { onclick: () => answer(emote) },
        h("span.emoji", emote.emoji),
        emote.text,
      );
    const content = (answer) => [
      h("div.options.emotes", emotes.map(option(answer))),
      muteBoxes(game.view, mutes),
    ];
    const emote = await ask("Say something", content, { dismiss: "Close" });
    if (!emote) return;
    await post(`/games/${game.id}/emotes`, { emote: emote.slug }, AbortSignal.timeout(SHOWN_MS));
    showBubble(felt, game.view.you, emote);
  }
  return h("button.to-emotes", { onclick: choose, "aria-label": "Say something" }, icon("speech"));
}

function muteBoxes({ seats, you }, mutes) {
  const muted = mutes.map(({ player }) => player?.id ?? "everyone");
  const others = seats.filter(({ player }, seat) => player && seat !== you);
  function box({ id, name }) {
    const path = `/me/mutes/${id}`;
    async function onchange({ target }) {
      const { checked } = target;
      try {
        await (checked ? client.put(path) : remove(path));
      } catch (error) {
        target.checked = !checked;
        throw error;
      }
    }
    const input = h("input", { type: "checkbox", checked: muted.includes(id), onchange });
    return h("label", input, `Mute ${name}`);
  }
  const everyone = { id: "everyone", name: "everyone, at every table" };
  return h("div.mutes", [...others.map(({ player }) => player), everyone].map(box));
}

/** It lies over the felt and takes no taps, so that it moves and blocks nothing. */
function showBubble(felt, seat, { emoji, text }) {
  felt.querySelector(`.bubble[data-from="${seat}"]`)?.remove();
  const bubble = h("p.bubble", { "data-from": seat }, h("span.emoji", emoji), text);
  felt.append(bubble);
  setTimeout(() => bubble.remove(), SHOWN_MS);

  const plate = felt.querySelector(`.plate[data-seat="${seat}"]`);
  const area = felt.getBoundingClientRect();
  const { left, top, bottom } = (plate ?? felt.querySelector(".dock")).getBoundingClientRect();
  const isBelow = Boolean(plate?.closest(".opponents"));
  const x = Math.min(left - area.left, felt.clientWidth - bubble.offsetWidth) - felt.clientLeft;
  const y = (isBelow ? bottom + 8 : top - bubble.offsetHeight - 12) - area.top - felt.clientTop;
  bubble.classList.toggle("below", isBelow);
  Object.assign(bubble.style, { left: `${Math.max(x, 0)}px`, top: `${Math.max(y, 0)}px` });
}
