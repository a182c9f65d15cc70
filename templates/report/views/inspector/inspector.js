/** @import { Fn, Profile } from "../../data/profile.js" */
/** @import { Report } from "../../data/report.js" */
import { clamp, html, refill } from "../../dom.js";
import { go, setting, whenChanged } from "../../route.js";
import { twinOf } from "../../widgets/controls.js";
import { CATEGORY_NAMES, categoryMark, styledName } from "../../widgets/figures.js";
import { codePane } from "./code.js";
import { costPane } from "./costs.js";

/** @param {Fn} fn */
function heading(fn) {
  const place = fn.file.split("/").slice(-2).join("/") + (fn.line ? `:${fn.line}` : "");
  const about = [CATEGORY_NAMES[fn.category], fn.module, place].filter(Boolean).join("  ·  ");
  const name = styledName(fn.name);
  name.title = fn.fullName;
  return [
    html("h2", "one-line", categoryMark(fn.category), name),
    html("div", { class: "muted", title: fn.file }, about),
  ];
}

/**
 * Dragging the top edge changes the panel's height.
 * @param {HTMLElement} panel
 */
function resizeHandle(panel) {
  const handle = html("div", "handle");
  handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    panel.style.setProperty("--height", `${clamp(100 * (1 - event.clientY / innerHeight), 15, 80)}dvh`);
  });
  return handle;
}

/**
 * The panel below every view that shows the chosen function.
 * @param {Report} report
 */
export function inspectorView({ profile, annotations }) {
  const title = html("div", "title");
  const costs = html("div", { class: "costs", tabindex: -1 });
  const code = html("div", "code");
  const widen = html("button", { class: "quiet", onclick: () => go({ wide: setting("wide") ? null : 1 }) });
  const close = html(
    "button",
    { class: "quiet", title: "Esc", onclick: () => go({ fn: null, wide: null }) },
    "Close",
  );
  const element = html("aside", { class: "inspector", "aria-label": "The chosen function" });
  element.append(
    resizeHandle(element),
    html("header", {}, title, widen, close),
    html("div", "body", code, costs),
  );

  const chosen = () => (setting("fn") ? profile?.functions[Number(setting("fn"))] : undefined);
  /** @type {(draw: (within: Profile, fn: Fn) => void) => () => void} */
  const withChosen = (draw) => () => {
    const fn = chosen();
    if (profile && fn) draw(profile, fn);
  };
  const listing = () => code.querySelector("table") ?? costs;
  const drawCosts = whenChanged(
    ["fn"],
    withChosen((within, fn) => {
      refill(title, heading(fn));
      refill(costs, costPane(within, fn));
      costs.scrollTop = 0;
    }),
  );
  const drawCode = whenChanged(
    ["fn", "line", "code", "whose"],
    withChosen((within, fn) => {
      refill(code, codePane(annotations, within, fn));
      // A link hands the keyboard on. A table or a graph keeps it, since its arrows choose the next function.
      if (document.activeElement?.matches("a.function")) listing().focus();
    }),
  );

  /** @type {Element | null} Where the keyboard was before it came here. */
  let opener = null;
  const update = () => {
    const focused = document.activeElement;
    const hadFocus = element.contains(focused);
    if (!hadFocus) opener = focused;
    element.hidden = !chosen();
    element.classList.toggle("wide", !element.hidden && setting("wide") !== "");
    widen.textContent = setting("wide") ? "Shrink" : "Expand";
    drawCosts();
    drawCode();
    if (hadFocus && element.hidden && opener instanceof HTMLElement) opener.focus();
    else if (hadFocus && !focused?.isConnected) (twinOf(focused, element) ?? listing()).focus();
  };
  return { element, update };
}
