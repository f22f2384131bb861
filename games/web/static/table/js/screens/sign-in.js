import { client } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { session } from "../kit/session.js";
import { action, field, form, link, page, panel } from "../kit/widgets.js";

const RETURN_KEY = "meldhouse.return";
// The screens that ask for an account. From any other, signing in leads to the lobby.
const RETURNED_TO = /^(tournaments|ranked|wallet|join|friends|invite)/;

export function rememberScreen(path) {
  if (path !== "account") sessionStorage.setItem(RETURN_KEY, RETURNED_TO.test(path) ? path : "");
}

export const signInPanels = (hasMail) =>
  h("div.columns", registrationPanel(hasMail), signInPanel(hasMail));

export const signedOutPage = (reload) =>
  page(
    "You are signed out",
    "Sign in to see this page, or go on as a new guest.",
    h(
      "div.buttons",
      link("Sign in", "#/account", "primary"),
      action("Go on as a guest", () => client.signInAsGuest().then(reload)),
    ),
  );

export const passwordField = (autocomplete, label = "Password", name = "password") =>
  field(label, name, { type: "password", required: true, autocomplete });

const nameField = () =>
  field("Name", "name", { required: true, maxlength: 30, autocomplete: "username" });

const thenReturn = (signIn) => async (fields) => {
  await signIn({ ...fields, device_name: `Browser on ${navigator.platform}` });
  location.hash = `#/${sessionStorage.getItem(RETURN_KEY) ?? ""}`;
};

function registrationPanel(hasMail) {
  return panel(
    "New here",
    form(
      thenReturn((details) => client.register({ ...details, email: details.email || null })),
      h(
        "p",
        "An account brings calicoins, ranked games and tournaments.",
        session() && " Your games and lessons come with you.",
      ),
      nameField(),
      passwordField("new-password"),
      hasMail &&
        field("Email, if you like, for a forgotten password", "email", {
          type: "email",
          autocomplete: "email",
        }),
      h("button.primary", "Create an account"),
    ),
  );
}

function signInPanel(hasMail) {
  return panel(
    "Welcome back",
    form(
      thenReturn((credentials) => client.logIn(credentials)),
      session() && h("p", "Signing in leaves this guest's games behind."),
      nameField(),
      passwordField("current-password"),
      h("button.primary", "Sign in"),
      hasMail && h("a.more", { href: "/account/reset" }, "Forgotten your password?"),
    ),
  );
}
