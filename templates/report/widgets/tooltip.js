/** @import { Child } from "../dom.js" */
import { clamp, html, refill } from "../dom.js";
import { onRoute } from "../route.js";
import { factList } from "./layout.js";

/** @typedef {{title: Child, facts: Parameters<typeof factList>[0]}} Tip */

const GAP = 14;
const box = document.body.appendChild(html("div", { class: "tooltip", role: "tooltip", hidden: true }));

/**
 * @param {{clientX: number, clientY: number}} at
 * @param {Tip | null | undefined} tip
 */
export function showTip({ clientX, clientY }, tip) {
  box.hidden = !tip;
  if (!tip) return;
  refill(box, html("div", "title", tip.title), factList(tip.facts));
  const fitsBelow = clientY + GAP + box.offsetHeight < innerHeight;
  const x = clamp(clientX + GAP, 4, innerWidth - box.offsetWidth - 8);
  const y = Math.max(4, fitsBelow ? clientY + GAP : clientY - GAP - box.offsetHeight);
  box.style.translate = `${x}px ${y}px`;
}

export function hideTip() {
  box.hidden = true;
}

onRoute(hideTip);
for (const type of ["wheel", "touchstart"]) addEventListener(type, hideTip, { passive: true });
