import { noticeReader, worded } from "../inbox.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { ensurePlayer } from "../kit/session.js";
import { empty, link, page, panel, row } from "../kit/widgets.js";
import { when } from "../kit/words.js";

const MOST_SHOWN = 200;

const isWorded = (notice) => worded(notice).length > 0;

export async function noticesScreen({ show, signal }) {
  await ensurePlayer();
  const read = noticeReader(signal);
  function noticeRow(notice) {
    const [text, way] = worded(notice);
    return row(text, when(notice.at), way && link("Open", way.href));
  }
  async function build() {
    const lines = (await read()).filter(isWorded).slice(-MOST_SHOWN).map(noticeRow).reverse();
    return lines.length ? h("ul.rows", lines) : empty("You have had no notices lately.");
  }
  const list = panel(null, await live(build, signal));
  show(page("Notices", "What you have been told, newest first.", h("div.narrow", list)));
}
