// One's own name, country and privacy settings.

import { client, get } from "../../kit/api.js";
import { h } from "../../kit/dom.js";
import { confirmed, toast } from "../../kit/notices.js";
import { ensurePlayer, session } from "../../kit/session.js";
import { choice, field, form, link, page, panel, registerFirst } from "../../kit/widgets.js";
import { when } from "../../kit/words.js";
import { showPlayer } from "../../masthead.js";

const YES_OR_NO = { true: "Yes", false: "No" };
const SETTINGS = {
  show_online: ["Friends see when I am online or playing", YES_OR_NO],
  friends_may_watch: ["Friends of anyone at the table may watch my private games", YES_OR_NO],
  friend_requests: ["Who may ask to be my friend", { anyone: "Anyone", nobody: "Nobody" }],
  invitations: [
    "Who may invite me to a game",
    { anyone: "Anyone", friends: "Friends", nobody: "Nobody" },
  ],
};

const regions = new Intl.DisplayNames("en", { type: "region" });
export const countryName = (code) => regions.of(code);

export async function profileScreen({ show, signal, reload }) {
  await ensurePlayer();
  const [me, privacy, countries] = await Promise.all(
    ["/me", "/me/privacy", "/countries"].map((path) => get(path, signal)),
  );
  showName(me.name);
  show(
    page(
      "Profile and privacy",
      null,
      h("div.buttons", link("My page", `#/players/${me.id}`), link("Change my avatar", "#/shop")),
      h(
        "div.columns",
        h("div.stack", namePanel(me, reload), countryPanel(me, countries.results)),
        privacyPanel(privacy),
      ),
    ),
  );
}

/** It may have been changed here, or on another device. */
function showName(name) {
  if (name === session().player.name) return;
  client.session = { ...session(), player: { ...session().player, name } };
  showPlayer();
}

function namePanel(me, reload) {
  if (me.guest) return panel("Name", registerFirst("choose a name"));
  if (me.next_rename_at) {
    const wait = `You are ${me.name}. You can change it again on ${when(me.next_rename_at)}.`;
    return panel("Name", h("p.callout", wait));
  }
  async function rename({ name }) {
    if (name.trim() === me.name) return toast("That is your name already.");
    const price = "You will sign in with it, and cannot change it again for 30 days.";
    if (!(await confirmed(`Become ${name}?`, price, "Change it"))) return;
    await client.patch("/me", { name });
    toast("Your name is changed.");
    reload();
  }
  return panel(
    "Name",
    form(
      rename,
      h("p", "You can change it once in 30 days. Nobody else can take your old one for 90."),
      field("Name", "name", { value: me.name, required: true, maxlength: 30 }),
      h("button.primary", "Change name"),
    ),
  );
}

function countryPanel(me, countries) {
  const option = ([code, name]) =>
    h("option", { value: code, selected: code === me.country }, name);
  const named = countries.map(({ code }) => [code, countryName(code)]);
  named.sort(([, one], [, other]) => one.localeCompare(other));
  const select = h("select", { name: "country" }, [["", "None"], ...named].map(option));
  return panel(
    "Country",
    form(
      (fields) => client.patch("/me", fields).then(() => toast("Your country is saved.")),
      h("label.field", h("span", "Shown to anyone on your page"), select),
      h("button.primary", "Save country"),
    ),
  );
}

function privacyPanel(settings) {
  /** Only what was changed here is sent, so that a stale tab cannot undo another's choice. */
  async function save(fields) {
    const changes = Object.entries(fields)
      .filter(([name, value]) => value !== String(settings[name]))
      .map(([name, value]) => [name, value in YES_OR_NO ? value === "true" : value]);
    settings = await client.patch("/me/privacy", Object.fromEntries(changes));
    for (const name in SETTINGS) element.elements[name].value = settings[name];
    toast("Your settings are saved.");
  }
  const setting = ([name, [legend, options]]) => choice(legend, name, options, `${settings[name]}`);
  const element = form(
    save,
    Object.entries(SETTINGS).map(setting),
    h("p", "Spectators never see a hand. Ranked and tournament games are always public."),
    h("button.primary", "Save settings"),
  );
  return panel("Privacy", element);
}
