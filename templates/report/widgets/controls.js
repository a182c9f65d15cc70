// Controls that set one key of the route, and show its value after showSettings().
import { html } from "../dom.js";
import { adjust, go, setting } from "../route.js";

/**
 * @param {string} label
 * @param {string} key
 * @param {[value: string, text: string, whyDisabled?: string | false][]} options
 * @param {string[]} [outdated] settings that lose their meaning when this one changes
 */
export function segmented(label, key, options, outdated = []) {
  const cleared = Object.fromEntries(outdated.map((name) => [name, null]));
  const buttons = options.map(([value, text, whyDisabled]) => {
    const onclick = () => go({ ...cleared, [key]: value });
    return html(
      "button",
      { "data-key": key, value, onclick, disabled: Boolean(whyDisabled), title: whyDisabled },
      text,
    );
  });
  return html("div", { class: "segmented", role: "group", "aria-label": label }, buttons);
}

export function internalsSwitch() {
  const input = html("input", { type: "checkbox", role: "switch", "data-key": "internals" });
  input.addEventListener("change", () => go({ internals: input.checked ? 1 : null }));
  const title =
    "Off: what runs inside the standard library or the system belongs to the call that entered it";
  return html("label", { class: "switch", title }, input, "Library internals");
}

export function showsInternals() {
  return setting("internals") !== "";
}

/** @param {string} label */
export function searchBox(label) {
  const input = html("input", {
    type: "search",
    "data-key": "q",
    placeholder: `${label}  ( / )`,
    "aria-label": label,
    spellcheck: "false",
  });
  input.addEventListener("input", () => adjust({ q: input.value }));
  return input;
}

/**
 * The control that has taken the place of one that was drawn anew.
 * @param {Element | null} control
 * @param {Element} within
 */
export function twinOf(control, within) {
  if (!(control instanceof HTMLButtonElement && control.dataset.key)) return undefined;
  return [...within.querySelectorAll("button")].find(
    ({ dataset, value }) => dataset.key === control.dataset.key && value === control.value,
  );
}

export function showSettings() {
  for (const control of document.querySelectorAll("[data-key]")) {
    const value = setting(control.getAttribute("data-key") ?? "");
    if (control instanceof HTMLButtonElement) {
      control.setAttribute("aria-pressed", String(control.value === value));
    } else if (control instanceof HTMLInputElement) {
      if (control.type === "checkbox") control.checked = value !== "";
      else if (control.value !== value) control.value = value;
    }
  }
}
