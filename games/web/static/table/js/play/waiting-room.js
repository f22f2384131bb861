import { post } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { confirmed } from "../kit/notices.js";
import { whatIsAtStake } from "../kit/ratings.js";
import { action, badge, copyLink, page, panel } from "../kit/widgets.js";
import { duration, gameTitle, isCorrespondence, seatName } from "../kit/words.js";
import { avatar } from "./seats.js";

const CALLED_OFF = {
  declined: "A player declined.",
  expired: "Not everybody joined in time.",
  cancelled: "The game was cancelled.",
};

const PRICE_OF_DECLINING = {
  ranked: "You will have to wait before you can look for another ranked game.",
  arena: "You lose this game and a point, and are paused until you return.",
  tournament:
    "You will be a no-show: you lose this game and are dropped from the tournament. " +
    "Any entry fee is not refunded.",
};

/** A game before its deal: who is ready, the code for an open seat, and the time left to join. */
export function waitingRoom(game, clock, stakes) {
  const { view, events } = game;
  if (view.quick_play) return lookingForPlayers(game, clock);
  const answer = (verb) => async () =>
    game.accept({ game: await post(`/games/${view.id}/${verb}`) });
  const hasDeclined = (seat) => events.some((e) => e.type === "decline" && e.seat === seat);
  const seated = view.you !== null && !hasDeclined(view.you);
  const mustJoin = seated && !view.seats[view.you].joined;
  const price = PRICE_OF_DECLINING[stakes.table?.arena ? "arena" : view.mode];
  const declining = price ? "Give up this game" : mustJoin ? "Decline" : "Call it off";
  async function decline() {
    if (!price || (await confirmed("Give up this game?", price, "Give it up")))
      await answer("decline")();
  }
  const title = hasDeclined(view.you) ? "You gave up this game" : "Waiting for players";
  return page(
    mustJoin ? "Your table is ready" : title,
    `${stakes.place ?? gameTitle(view)} · ${duration(view.turn_seconds)} a turn`,
    h(
      "div.narrow",
      panel(
        null,
        view.code &&
          h(
            "div.invitation",
            h("p", "Give a friend this code"),
            h("output.code", { "aria-label": "Game code" }, view.code),
            copyLink("Copy a link instead", `#/join/${view.code}`),
          ),
        view.mode === "ranked" &&
          seated &&
          h(view.rated ? "p.callout" : "p.notice", whatIsAtStake(view)),
        h(
          "ul.rows",
          view.seats.map((_, number) => seatRow(view, number, hasDeclined(number))),
        ),
        view.paused ? h("p.deadline", "Paused") : h("p.deadline", "Time left to join", clock),
        h(
          "div.buttons",
          mustJoin && action("Join the game", answer("join"), "primary"),
          seated && action(declining, decline),
          stakes.table && stakes.onwardLink("plain"),
        ),
      ),
    ),
  );
}

/** Quick play: whoever leaves gives up only their own seat. */
function lookingForPlayers({ view }, clock) {
  const { id, ruleset, seats, turn_seconds } = view;
  async function leave() {
    await post(`/games/${id}/decline`);
    location.hash = "#/";
  }
  async function bringCpus() {
    const terms = { ruleset, seats: seats.length, turn_seconds, cpu_after_seconds: 0 };
    location.hash = `#/games/${(await post("/quick-play", terms)).id}`;
  }
  const isAlone = seats.filter((seat) => seat.joined).length === 1;
  return page(
    "Looking for players",
    `${gameTitle(view)} · ${duration(turn_seconds)} a turn`,
    h(
      "div.narrow",
      panel(
        null,
        h(
          "ul.rows",
          seats.map((_, number) => seatRow(view, number)),
        ),
        isCorrespondence(view)
          ? [
              h("p.callout", "You need not wait here. The lobby will show when it is your turn."),
              h("p.deadline", "Time left for others to come", clock),
            ]
          : h("p.searching", "If nobody comes soon, CPUs take the empty seats."),
        h(
          "div.buttons",
          isAlone && action("Play the CPU now", bringCpus),
          action("Stop looking", leave),
        ),
      ),
    ),
  );
}

const seatRow = (view, number, hasDeclined) =>
  h(
    "li.row",
    avatar(view, number),
    h("div", h("strong", seatName(view, number))),
    view.seats[number].joined
      ? badge("✓ Ready", "good")
      : badge(hasDeclined ? "Not coming" : "Waiting"),
  );

export function calledOff({ events }, stakes) {
  const reason = CALLED_OFF[events.findLast((event) => event.type === "abort")?.reason];
  const onward = h("p", stakes.onwardLink());
  return stakes.table?.status === "cancelled"
    ? page(stakes.setAside, stakes.consequences, onward)
    : page("The game was called off", reason, onward);
}
