// The pieces that the screens outside a game are made of.

import { get } from "./api.js";
import { h, icon } from "./dom.js";
import { toast } from "./notices.js";
import { explained } from "./words.js";

export const page = (title, lead, ...content) =>
  h("div.page", h("header", h("h1", title), lead && h("p", lead)), content);

export const panel = (title, ...content) => h("section.paper", title && h("h2", title), content);

export const empty = (text) => h("p.empty", text);

export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);

export const link = (label, href, look = "plain") =>
  h(`a.button.${look}`, { href, key: href }, label);

export const amount = (count) =>
  h("span.amount", icon("coin"), count.toLocaleString("en"), h("span.unseen", " calicoins"));

/** A line of a list: a title, a detail under it, and whatever follows at its right. */
export const row = (title, detail, ...after) =>
  h("li.row", h("div", h("strong", title), detail && h("small", detail)), after);

/** Links to a screen's siblings, from `{href: label}`. */
export function tabs(label, links, current) {
  const tab = ([href, name]) =>
    h("a", { href, "aria-current": href === current ? "page" : null }, name);
  return h("nav.tabs", { "aria-label": label }, Object.entries(links).map(tab));
}

/** Labels and their values. One whose value is `false` is left out. */
export function facts(values) {
  const shown = Object.entries(values).filter(([, value]) => value !== false);
  return (
    shown.length > 0 &&
    h(
      "dl.facts",
      shown.map(([label, value]) => [h("dt", label), h("dd", value)]),
    )
  );
}

/** A button that ignores presses while `work` is under way. */
export function action(label, work, look = "plain") {
  return h(`button.${look}`, { type: "button", key: label, onclick: oneAtATime(work) }, label);
}

/** `submit` gets the fields by name. A refusal is shown in the form, which keeps what was typed. */
export function form(submit, ...content) {
  const problem = h("p.problem", { role: "alert" });
  const send = oneAtATime(async () => {
    problem.textContent = "";
    try {
      await submit(Object.fromEntries(new FormData(element)));
    } catch (error) {
      if (!error.code) throw error;
      problem.textContent = explained(error);
    }
  });
  const element = h(
    "form",
    { onsubmit: (event) => (event.preventDefault(), send()) },
    content,
    problem,
  );
  return element;
}

export const field = (label, name, attributes) =>
  h("label.field", h("span", label), h("input", { name, ...attributes }));

export const tickBox = (label, name, detail, attributes) =>
  h(
    "label.tick-box",
    h("input", { type: "checkbox", name, ...attributes }),
    h("span", label, detail && h("small", detail)),
  );

/** Radio buttons, from `{value: label}`. */
export function choice(legend, name, options, chosen = Object.keys(options)[0]) {
  const option = ([value, label]) =>
    h(
      "label",
      h("input", { type: "radio", name, value, checked: value === chosen }),
      h("span", label),
    );
  return h("fieldset.choice", h("legend", legend), h("div", Object.entries(options).map(option)));
}

/** `columns` maps each heading to its cell. The first two are a rank and a name, the rest figures. */
export function standingsTable(columns, isMine) {
  const body = h("tbody");
  const head = h(
    "thead",
    h(
      "tr",
      Object.keys(columns).map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const line = (item) =>
    h(
      "tr",
      { is: { mine: isMine(item) } },
      Object.values(columns).map((cell) => h("td", cell(item))),
    );
  return {
    element: h("table.standings", head, body),
    add: (items) => body.append(...items.map(line)),
  };
}

export function rows(show) {
  const element = h("ul.rows");
  return { element, add: (items) => element.append(...items.map(show)) };
}

/** A list of the API's, in `rows` or a `standingsTable`, with a button for each further page. */
export async function paged(path, list, whenEmpty, signal) {
  const more = action("Show more", () => load(next), "quiet");
  let next = null;
  async function load(from) {
    const answer = await get(from, signal);
    list.add(answer.results);
    list.element.toggleAttribute("data-extended", from !== path);
    next = answer.next && pathOf(answer.next);
    more.hidden = !next;
    return answer.results.length;
  }
  return (await load(path)) ? [list.element, more] : empty(whenEmpty);
}

/** All the results of a list that is known to be short. */
export async function everyPage(path, signal) {
  const { results, next } = await get(path, signal);
  return next ? [...results, ...(await everyPage(pathOf(next), signal))] : results;
}

const pathOf = (url) => url.slice(url.indexOf("/api/v1") + "/api/v1".length);

export function copyLink(label, hash) {
  const address = new URL(hash, location.href).href;
  return action(label, async () => {
    // There is no clipboard on a page served over plain HTTP to another machine.
    if (!navigator.clipboard) return toast(address);
    await navigator.clipboard.writeText(address);
    toast("Link copied.");
  });
}

export const registerFirst = (what) =>
  h(
    "p.callout",
    `Create a free account to ${what}.`,
    link("Create an account", "#/account", "primary"),
  );

function oneAtATime(work) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      await work();
    } finally {
      running = false;
    }
  };
}
