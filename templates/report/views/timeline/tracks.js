/** @import { Hit, Lane, Window } from "./lanes.js" */
import { clamp, keyActions } from "../../dom.js";
import { durationResolving } from "../../format.js";
import { colour } from "../../theme.js";
import { ticks } from "../../widgets/chart.js";
import { Surface } from "../../widgets/surface.js";
import { hideTip, showTip } from "../../widgets/tooltip.js";

const RULER = 22;
const SHORTEST_WINDOW_NS = 100;
/** A pointer that moves less than this while pressed has clicked. */
const DRAG_PIXELS = 4;
/** Browsers limit how often the address may change. */
const SETTLE_MS = 250;

/** Lanes under a ruler, with zoom and pan. */
export class Tracks {
  from = 0;
  to;
  #length;
  /** @type {{lane: Lane, y: number}[]} */
  #placed = [];
  /** Of the ruler and the pinned lanes. */
  #headHeight = RULER;
  #surface;
  #events;
  #settling = 0;
  /** @type {{x: number, from: number, moved: boolean} | null} */
  #drag = null;

  /**
   * @param {number} length in nanoseconds
   * @param {{onChoose: (hit: Hit) => void, onSettled: () => void}} events
   */
  constructor(length, events) {
    this.to = this.#length = Math.max(length, 1);
    this.#events = events;
    const label = "Threads over time. Plus and minus zoom, left and right pan, Home shows everything.";
    this.#surface = new Surface(label, (pen) => this.#paint(pen));
    this.element = this.#surface.element;
    this.element.classList.add("tracks");
    this.#listenToPointer();
    const pan = (/** @type {number} */ part) => this.#move(this.from + part * this.#span, this.#span);
    const [zoomIn, zoomOut] = [0.5, 2].map((factor) => () => this.zoom(factor));
    this.element.addEventListener(
      "keydown",
      keyActions({
        "+": zoomIn,
        "=": zoomIn,
        "-": zoomOut,
        ArrowLeft: () => pan(-0.2),
        ArrowRight: () => pan(0.2),
        Home: () => this.zoom(Infinity),
      }),
    );
  }

  get zoomed() {
    return this.#span < this.#length;
  }

  get #span() {
    return this.to - this.from;
  }

  /** @param {Lane[]} lanes the pinned ones first */
  setLanes(lanes) {
    let y = (this.#headHeight = RULER);
    this.#placed = [];
    for (const lane of lanes) {
      this.#placed.push({ lane, y });
      y += lane.height;
      if (lane.pinned) this.#headHeight = y;
    }
    this.#surface.setHeight(y + 8);
    this.#surface.redraw();
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  show(from, span) {
    const fitted = clamp(span, Math.min(SHORTEST_WINDOW_NS, this.#length), this.#length);
    this.from = clamp(from, 0, this.#length - fitted);
    this.to = this.from + fitted;
    this.#surface.redraw();
  }

  /**
   * @param {number} factor above 1 shows more
   * @param {number} [pivot] the part of the width that stays where it is
   */
  zoom(factor, pivot = 0.5) {
    const span = clamp(this.#span * factor, SHORTEST_WINDOW_NS, this.#length);
    this.#move(this.from + (this.#span - span) * pivot, span);
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  #move(from, span) {
    this.show(from, span);
    clearTimeout(this.#settling);
    this.#settling = setTimeout(this.#events.onSettled, SETTLE_MS);
  }

  #listenToPointer() {
    const { element } = this;
    const timeOf = (/** @type {number} */ pixels) => (pixels / this.#surface.width) * this.#span;
    element.addEventListener("pointerdown", (event) => {
      const onScrollBar = this.#surface.locate(event).x > this.#surface.width;
      if (event.button !== 0 || onScrollBar) return;
      this.#drag = { x: event.clientX, from: this.from, moved: false };
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (!this.#drag) return showTip(event, this.#hit(event)?.tip);
      this.#drag.moved ||= Math.abs(event.clientX - this.#drag.x) > DRAG_PIXELS;
      if (!this.#drag.moved) return;
      hideTip();
      this.#move(this.#drag.from - timeOf(event.clientX - this.#drag.x), this.#span);
    });
    element.addEventListener("pointerup", (event) => {
      const hit = this.#drag?.moved === false && this.#hit(event);
      if (hit) this.#events.onChoose(hit);
    });
    element.addEventListener("lostpointercapture", () => (this.#drag = null));
    element.addEventListener("pointerleave", hideTip);
    const onWheel = (/** @type {WheelEvent} */ event) => {
      const zooms = event.ctrlKey || event.metaKey;
      if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      event.preventDefault();
      if (zooms)
        this.zoom(1.01 ** clamp(event.deltaY, -40, 40), this.#surface.locate(event).x / this.#surface.width);
      else this.#move(this.from + timeOf(event.deltaX), this.#span);
    };
    element.addEventListener("wheel", onWheel, { passive: false });
  }

  /** @param {MouseEvent} event */
  #hit(event) {
    const { x, y: inPicture } = this.#surface.locate(event);
    const inSight = inPicture - this.#surface.top;
    const y = inSight < this.#headHeight ? inSight : inPicture;
    const perPixel = this.#span / this.#surface.width;
    const found = this.#placed.findLast((placed) => placed.y <= y);
    if (!found || y >= found.y + found.lane.height) return undefined;
    return found.lane.hit?.(this.from + x * perPixel, 2 * perPixel, y - found.y);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paint(pen) {
    const { width, top, bottom } = this.#surface;
    /** @type {Window} */
    const window = {
      from: this.from,
      to: this.to,
      x: (time) => ((time - this.from) / this.#span) * width,
    };
    const { values, step } = ticks(this.from, this.to, width / 110, 1);
    pen.fillStyle = colour("line", 0.7);
    for (const time of values) pen.fillRect(Math.round(window.x(time)), top, 1, bottom - top);

    /** @type {(lane: Lane, y: number) => void} */
    const paintLane = (lane, y) => {
      pen.save();
      pen.translate(0, y);
      lane.paint(pen, window);
      pen.restore();
    };
    for (const { lane, y } of this.#placed) {
      if (!lane.pinned && y + lane.height > top && y < bottom) paintLane(lane, y);
    }

    pen.fillStyle = colour("surface");
    pen.fillRect(0, top, width, this.#headHeight);
    for (const { lane, y } of this.#placed) if (lane.pinned) paintLane(lane, top + y);
    pen.fillStyle = colour("line");
    for (const y of [RULER - 1, this.#headHeight - 1]) pen.fillRect(0, top + y, width, 1);
    for (const time of values) pen.fillRect(Math.round(window.x(time)), top + 4, 1, RULER - 4);
    pen.fillStyle = colour("muted");
    for (const time of values) {
      const text = time === 0 ? "0" : durationResolving(time, step)(time);
      const left = window.x(time) + 5;
      if (left + pen.measureText(text).width < width) pen.fillText(text, left, top + RULER / 2);
    }
  }
}
