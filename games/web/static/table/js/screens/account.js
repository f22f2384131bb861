import { client, get, post, remove } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { confirmed, toast } from "../kit/notices.js";
import { checkWhetherRegistered, isRegistered, session } from "../kit/session.js";
import { action, field, form, link, page, panel } from "../kit/widgets.js";
import { coins } from "../kit/words.js";
import { refreshBalance } from "../masthead.js";
import { passwordField, signInPanels } from "./sign-in.js";

export async function accountScreen({ show, signal, reload }) {
  const [{ available: hasMail }] = await Promise.all([
    get("/auth/password-reset", signal),
    checkWhetherRegistered(),
  ]);
  const guest = session()?.player.name;
  if (!session())
    return show(page("Sign in", "Or just play: a guest needs no account.", signInPanels(hasMail)));
  const links = [
    link("Profile and privacy", "#/account/profile"),
    link("Past games", "#/games"),
    link("Messages", "#/messages"),
    link("Notices", "#/notices"),
    link("Blocks and reports", "#/account/blocks"),
  ];
  if (!isRegistered()) {
    const lead = `You are playing as the guest ${guest}.`;
    const more = [h("div.buttons", links), dataPanel()];
    return show(page("Sign in", lead, signInPanels(hasMail), more));
  }
  const me = await get("/me", signal);
  show(
    page(
      me.name,
      "You are signed in.",
      h(
        "div.buttons",
        link("Wallet", "#/wallet"),
        links,
        link("Apps and devices", "#/account/devices"),
        action("Sign out", () => client.logOut()),
      ),
      h(
        "div.columns.three",
        passwordPanel(me, reload),
        emailPanel(me, hasMail, reload),
        dataPanel(),
      ),
    ),
  );
}

const currentPassword = (me) =>
  me.has_password && passwordField("current-password", "Current password");

function passwordPanel(me, reload) {
  async function change(fields) {
    await client.put("/me/password", fields);
    toast("Your password is changed, and your other devices are signed out.");
    reload();
  }
  return panel(
    "Password",
    form(
      change,
      h("p", "Changing it signs out every other app and device."),
      currentPassword(me),
      passwordField("new-password", "New password", "new_password"),
      h("button.primary", "Change password"),
    ),
  );
}

function emailPanel(me, hasMail, reload) {
  async function change({ email, password }) {
    await client.put("/me/email", { email: email || null, password });
    toast(email ? "Your email address is saved." : "You have no email address here now.");
    reload();
  }
  const resend = () =>
    post("/me/email/verification").then(() => toast("A new link is on its way."));
  const mustVerify = hasMail && me.email && !me.email_verified;
  return panel(
    "Email",
    form(
      change,
      h(
        "p",
        hasMail
          ? "A verified address lets you reset a forgotten password."
          : "This server sends no mail, so it cannot reset a forgotten password.",
      ),
      mustVerify && h("p.notice", "Your address is not verified yet. Open the link that we sent."),
      field("Address, or empty for none", "email", { type: "email", value: me.email }),
      currentPassword(me),
      h("button.primary", "Save email"),
    ),
    mustVerify && action("Send the link again", resend),
  );
}

const dataPanel = () =>
  panel(
    "Your data",
    h("p.callout", "Download all that is kept about you, or erase your account for good."),
    h("div.buttons", action("Download my data", download), action("Delete my account", erase)),
  );

async function download() {
  const text = JSON.stringify(await get("/me/export"), null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: "meldhouse-export.json" }).click();
}

async function erase() {
  const balance = await refreshBalance();
  const lost = balance > 0 ? ` You lose ${coins(balance)}.` : "";
  const price = `Your games in progress are resigned, and your personal data is erased.${lost}`;
  if (
    !(await confirmed("Delete your account?", `${price} This cannot be undone.`, "Delete for good"))
  )
    return;
  await remove("/me");
  client.session = null;
  toast("Your account is deleted.");
}
