import { Refusal, client, get } from "./api.js";

const SIGNED_OUT_KEY = "meldhouse.signedOut";

/** `{player, guest}` and the tokens, or null when nobody is signed in. */
export const session = () => client.session;

export const isRegistered = () => session()?.guest === false;

export const isMe = (player) => player.id === session()?.player.id;

/** A newcomer becomes a guest on first needing to be somebody. Whoever signed out is asked first. */
export async function ensurePlayer() {
  if (!session() && localStorage.getItem(SIGNED_OUT_KEY))
    throw new Refusal({ status: 401, code: "signed_out", detail: "You are signed out." });
  await client.signInAsGuest();
}

/** A guest may have registered, and the page been closed before the answer came. */
export async function checkWhetherRegistered(readProfile = () => get("/me")) {
  if (!session()?.guest) return;
  const { id, name, guest } = await readProfile();
  if (!guest && isMe({ id })) client.session = { ...session(), player: { id, name }, guest };
}

client.on("player", () => localStorage.setItem(SIGNED_OUT_KEY, session() ? "" : "yes"));
