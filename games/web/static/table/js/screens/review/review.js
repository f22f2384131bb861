// Was it luck, or was it me? A finished game's review, and its replay with Marlène's remarks.

import { get, post } from "../../kit/api.js";
import { h, paintIfChanged } from "../../kit/dom.js";
import { ensurePlayer } from "../../kit/session.js";
import { action, badge, empty, facts, link, page, panel } from "../../kit/widgets.js";
import { gameTitle, plural, sentence, youOrName } from "../../kit/words.js";
import { wholeGame } from "../../play/following.js";
import { describeMoves } from "../../play/narration.js";
import { replayViewer } from "../../play/replay.js";
import { Stakes } from "../../play/stakes.js";
import { timeline } from "../../play/timeline.js";
import { chancesChart, percent, placeTurns } from "./chances.js";

const MOST_TURNING_POINTS = 8;
const NOTABLE_LUCK = 0.1;
const POLL_MILLISECONDS = 1000;

export async function reviewScreen(screen, id) {
  const study = await load(screen, id);
  if (!study) return;
  const { game, review } = study;
  const points = turningPoints(study).map((turn) =>
    h(
      "li.remark",
      remark(study, turn),
      h(
        "div.buttons",
        link("See it", `#/games/${id}/review/${turn.starts}`),
        tryAgain(study, turn),
      ),
    ),
  );
  screen.show(
    page(
      "Review",
      gameTitle(game),
      h(
        "div.columns",
        panel("Luck and accuracy", figures(game, review)),
        panel(
          "The chance to win",
          chancesChart(study).element,
          h("div.buttons", link("Step through the game", `#/games/${id}/review/0`)),
        ),
      ),
      panel(
        "Turning points",
        points.length ? h("ul.rows", points) : empty("No turn or draw changed the game by much."),
      ),
    ),
  );
}

export async function reviewedReplayScreen(screen, id, frame) {
  const study = await load(screen, id);
  if (!study) return;
  const { game, turns, frames, signal } = study;
  const stakes = new Stakes({ id, view: game, signal });
  await stakes.read();

  const [chart, note] = [chancesChart(study), h("section.paper.remark")];
  function onFrame(at) {
    const turn = turns.findLast(({ starts }) => starts <= at);
    chart.mark(at);
    paintIfChanged(note, remark(study, turn), h("div.buttons", tryAgain(study, turn)));
  }
  const back = h("div.buttons", link("Back to the review", `#/games/${id}/review`));
  const viewer = replayViewer(
    frames,
    { onFrame, signal, stakes, chart: chart.element },
    note,
    back,
  );
  screen.show(viewer.element);
  viewer.goTo(+frame);
}

/** For a player's page. */
export const reviewedPlayPanel = ({ reviewed }) =>
  reviewed &&
  panel(
    "Luck and accuracy",
    facts({
      Accuracy: `${reviewed.accuracy} in 100`,
      "Luck in a game": percent(reviewed.luck, "exceptZero"),
    }),
    h("p.legend", `Over ${plural(reviewed.games, "reviewed ranked or tournament game")}.`),
  );

/** Nothing, if the game is not over. It shows the review's progress meanwhile. */
async function load({ show, signal }, id) {
  await ensurePlayer();
  const { game, events } = await wholeGame(id, signal);
  if (game.status !== "finished") return location.replace(`#/games/${id}`);
  const bar = h("progress.reviewing", { "aria-label": "Review" });
  let review;
  while (!(review = await get(`/games/${id}/review`, signal)).turns) {
    if (review.progress) bar.value = review.progress;
    if (!bar.isConnected)
      show(page("Review", gameTitle(game), panel("Marlène is going over the game…", bar)));
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  const frames = timeline(game, events);
  return { id, signal, game, review, frames, turns: placeTurns(review, frames) };
}

function figures(game, { seats }) {
  const line = ({ accuracy, luck, lost }, seat) =>
    h(
      "tr",
      h("th", { scope: "row" }, youOrName(game, seat)),
      [percent(luck, "exceptZero"), accuracy, percent(lost)].map((figure) => h("td", figure)),
    );
  const headings = ["Player", "Luck", "Accuracy", "Given away"];
  return [
    h(
      "table.figures",
      h("thead", h("tr", ...headings.map((name) => h("th", { scope: "col" }, name)))),
      h("tbody", seats.map(line)),
    ),
    h(
      "p.legend",
      "Luck is the chance to win that the cards gave or took. Given away is what choices cost, ",
      "added over all turns, so it can pass 100%. Accuracy is out of 100. Choices are judged only ",
      "on what the player could see.",
    ),
  ];
}

/** The largest errors and strokes of luck, in the order of play. Yours come before the others'. */
function turningPoints({ game, turns }) {
  const size = ({ better, lost, luck, seat }) =>
    better ? lost + (seat === game.you) : Math.abs(luck);
  const notable = turns.filter(({ better, luck }) => better || Math.abs(luck) >= NOTABLE_LUCK);
  const largest = notable.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_TURNING_POINTS);
  return notable.filter((turn) => largest.includes(turn));
}

function remark({ game }, { round, turn, seat, luck, lost, verdict, better }) {
  const when = game.ruleset === "rivals" ? `Round ${round}, turn ${turn}` : `Turn ${turn}`;
  const who = youOrName(game, seat);
  const lucky = `${luck > 0 ? "Lucky" : "Unlucky"} draw, ${percent(luck, "exceptZero")}`;
  return [
    h(
      "header",
      h("strong", `${when} · ${who}`),
      better ? badge(`${sentence(verdict)}, ${percent(-lost)}`) : badge(sentence(verdict), "good"),
      Math.abs(luck) >= NOTABLE_LUCK && badge(lucky),
    ),
    better && [
      h("p", seat === game.you ? "Marlène: " : `Marlène, to ${who}: `, h("q", better.text)),
      h("p.legend", `Better: ${describeMoves(better.moves)}.`),
    ],
  ];
}

function tryAgain({ id, signal, game }, { round, turn, seat }) {
  const cpu = game.seats.find((other, n) => other.cpu && n !== seat)?.cpu;
  async function start() {
    const demo = await post(`/games/${id}/try-again`, { round, turn, cpu }, signal);
    location.hash = `#/games/${demo.id}`;
  }
  const button = action(seat === game.you ? "Try it again" : "Try it yourself", start);
  button.dataset.key = `try-${round}-${turn}`;
  return button;
}
