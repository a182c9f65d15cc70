import { html } from "./dom.js";
import { onRoute, setting, whenChanged } from "./route.js";

const systemPrefersDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<string, string>} */
const resolved = new Map();
/** @type {(() => void)[]} */
const listeners = [];

function apply() {
  document.documentElement.dataset.theme = setting("theme");
  resolved.clear();
  for (const listener of listeners) listener();
}
systemPrefersDark.addEventListener("change", apply);
onRoute(whenChanged(["theme"], apply));
apply();

export function otherTheme() {
  const dark = setting("theme") ? setting("theme") === "dark" : systemPrefersDark.matches;
  return dark ? "light" : "dark";
}

/** @param {() => void} listener */
export function onThemeChange(listener) {
  listeners.push(listener);
}

/**
 * A colour of styles/tokens.css for a canvas, blended with a second one if `part` is below 1.
 * @param {string} token
 * @param {number} [part]
 * @param {string} [base]
 */
export function colour(token, part = 1, base = "surface") {
  const value = `color-mix(in srgb, var(--${token}) ${Math.round(part * 100)}%, var(--${base}))`;
  let result = resolved.get(value);
  if (result === undefined) {
    const probe = document.body.appendChild(
      html("i", { style: `color: ${value}; forced-color-adjust: none` }),
    );
    result = getComputedStyle(probe).color;
    probe.remove();
    resolved.set(value, result);
  }
  return result;
}

/**
 * A steady tint of a colour for each name, so that neighbours differ and one function always looks the same.
 * @param {string} token
 * @param {string} name
 */
export function tintFor(token, name) {
  let hash = name.length;
  for (let i = 0; i < Math.min(name.length, 96); ++i) hash = (hash * 31 + name.charCodeAt(i)) % 9973;
  return colour(token, 1 - (hash % 5) * 0.07);
}
