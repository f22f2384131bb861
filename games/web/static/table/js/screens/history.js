import { get, missing } from "../kit/api.js";
import { named } from "../kit/avatar.js";
import { h } from "../kit/dom.js";
import { ensurePlayer, isMe } from "../kit/session.js";
import { badge, link, page, paged, panel, row, rows, tabs } from "../kit/widgets.js";
import {
  RULESETS,
  gameTitle,
  isCorrespondence,
  isLesson,
  opponentsOf,
  ordinal,
  seatName,
  when,
} from "../kit/words.js";

const TABS = { "#/games": "Games", "#/practice": "Lessons and demos" };

export async function historyScreen({ show, signal }, kind) {
  await ensurePlayer();
  const modes = kind === "games" ? "exhibition,ranked,tournament" : "demo";
  const list = await paged(
    `/games?status=finished&mode=${modes}&limit=20`,
    rows((view) => pastGameRow(view, signal)),
    "You have not finished a game yet.",
    signal,
  );
  show(
    page(
      "Past games",
      "Step through any of them, move by move.",
      h("div.narrow", tabs("Kinds of game", TABS, `#/${kind}`), panel(null, list)),
    ),
  );
}

/** The opponents' names, after the face of the first who is a person. */
function company(view) {
  const other = view.seats.find(({ player }) => player && !isMe(player));
  return other ? named(other.player, opponentsOf(view)) : opponentsOf(view);
}

function pastGameRow(view, signal) {
  const { id, you, result, seats } = view;
  const place = badge(ordinal(result.places[you]), result.places[you] === 1 ? "good" : "plain");
  if (view.mode === "tournament")
    get(`/games/${id}/tournament`, signal)
      .catch(missing)
      .then((table) => table?.counts === false && place.replaceWith(badge("Set aside")));
  const title = isLesson(view) ? `${RULESETS[view.ruleset]} · lesson` : gameTitle(view);
  const scores = [result.scores[you], ...result.scores.filter((_, seat) => seat !== you)];
  const hasPeople = seats.some(({ player }) => player && !isMe(player));
  return h(
    "li.row",
    h(
      "div",
      h("strong", company(view)),
      h("small", `${title} · score ${scores.join(" to ")}`),
      h("small", when(view.created_at)),
      hasPeople && h("a.more", { href: `#/games/${id}/report` }, "Report or block"),
    ),
    h("span.outcome", place, link("Replay", `#/games/${id}/replay`)),
  );
}

const isInvited = (view) =>
  view.status === "waiting" && !view.seats[view.you].joined && view.mode !== "tournament";

/** Games that await the player come first, and among those the one with least time left. */
export function byUrgency(one, other) {
  const awaits = (view) => isInvited(view) || view.seat === view.you;
  return awaits(other) - awaits(one) || Date.parse(one.deadline) - Date.parse(other.deadline);
}

/** A game that is waiting or being played. */
export function gameRow(view) {
  const href = `#/games/${view.id}`;
  const { left } = view.seats[view.you];
  const until = isCorrespondence(view) && !left && view.deadline && when(view.deadline);
  const line = (detail, after) =>
    row(company(view), `${gameTitle(view)} · ${detail}${until ? ` until ${until}` : ""}`, after);
  if (isInvited(view)) return line("you are invited", link("Answer", href, "primary"));
  if (view.status === "waiting") return line("waiting", link("Open", href));
  return view.seat === view.you
    ? line("your turn", link("Play", href, "primary"))
    : line(left ? "you have left" : `${seatName(view, view.seat)}'s turn`, link("Open", href));
}
