// Dialogs, toasts and what is said to a screen reader.

import { h } from "./dom.js";

const TOAST_SECONDS = 8;

/**
 * Shows a dialog, and resolves to what `content` passes to `answer`, or to null if it is dismissed.
 */
export function ask(title, content, { dismiss = "Cancel" } = {}) {
  return new Promise((resolve) => {
    const answer = (value) => {
      dialog.close();
      dialog.remove();
      resolve(value);
    };
    const dialog = h(
      "dialog.paper",
      { "aria-label": title, onclose: () => answer(null) },
      h("h2", title),
      content(answer),
      h("button.quiet", { onclick: () => answer(null) }, dismiss),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

export const dismissDialogs = () => document.querySelectorAll("dialog").forEach((d) => d.close());

/** The focus starts on Cancel, so that a key held down cannot agree. */
export function confirmed(title, text, yes) {
  const answered = ask(title, (answer) => [
    h("p", text),
    h("button.primary", { onclick: () => answer(true) }, yes),
  ]);
  document.querySelector("dialog:last-of-type > .quiet").focus();
  return answered;
}

export function toast(text, link) {
  const close = () => note.remove();
  const note = h(
    "div.toast",
    h("span", text),
    link && h("a.button.primary", { href: link.href, onclick: close }, link.label),
    h("button.quiet", { "aria-label": "Dismiss", onclick: close }, "✕"),
  );
  document.getElementById("toasts").append(note);
  setTimeout(close, (link ? 4 : 1) * TOAST_SECONDS * 1000);
}

/** A toast that leads to the screen already shown has done its work. */
export const dismissToastsFor = (hash) =>
  document.querySelectorAll(".toast a").forEach((a) => a.hash === hash && a.parentElement.remove());

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
