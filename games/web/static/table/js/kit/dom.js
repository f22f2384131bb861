// Pages are built from nodes and never from HTML text, so whatever a player types stays text.

const SVG = "http://www.w3.org/2000/svg";

/**
 * An element: `h("button.primary", {onclick}, "Deal")`. The properties may be left out.
 * `vars` sets CSS variables, `is` toggles classes, and `key` lets `paint` keep the focus.
 */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = content[0]?.constructor === Object ? content.shift() : {};
  const { vars, is, key, ...attributes } = properties;
  restyle(element, { vars, is });
  return fill(element, { "data-key": key, ...attributes }, content);
}

export function restyle(element, { vars = {}, is = {} }) {
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  for (const [name, on] of Object.entries(is)) element.classList.toggle(name, Boolean(on));
}

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

/** A symbol from art.svg, as decoration. */
export const icon = (name, className = "icon") =>
  svg("svg", { class: className, "aria-hidden": true }, svg("use", { href: `#${name}` }));

/** Replaces an element's children. The focus stays with the child that has the same `key`. */
export function paint(element, ...children) {
  keepingFocus(element, () => element.replaceChildren(...present(children)));
}

/** A needless repaint would swallow a tap that is under way. */
export function paintIfChanged(element, ...children) {
  const fresh = element.cloneNode();
  fresh.append(...present(children));
  if (!fresh.isEqualNode(element)) paint(element, [...fresh.childNodes]);
}

export function keepingFocus(element, change) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  change();
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export async function loadArt() {
  const text = await (await fetch(new URL("../../art.svg", import.meta.url))).text();
  document.body.append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (typeof value === "boolean" && !name.startsWith("aria-"))
      element.toggleAttribute(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export const present = (children) =>
  children.flat(Infinity).filter((child) => child || child === 0);
