/** @import { Context } from "../data/contexts.js" */
/** @import { Tip } from "./tooltip.js" */
import { clamp, keyActions } from "../dom.js";
import { fitName } from "../names.js";
import { colour } from "../theme.js";
import { Surface, drawLabel } from "./surface.js";
import { hideTip, showTip } from "./tooltip.js";

const ROW = 20;
const NARROWEST = 1.5;

/**
 * @typedef {object} Flame
 * @property {Context} zoom the frame that fills the width
 * @property {number} [chosen] the id of a function whose frames are underlined
 * @property {string} rootName
 * @property {(context: Context) => number} weigh
 * @property {(context: Context) => string} fill
 * @property {(context: Context) => Tip} describe
 *
 * @typedef {{context: Context, x: number, width: number, crowd?: boolean}} Box
 *   A crowd stands for the children of `context` that are too narrow to draw.
 */

/** A flame graph with its root at the top. */
export class FlameGraph {
  /** @type {Flame | null} */
  #flame = null;
  /** @type {Box[][]} */
  #rows = [];
  /** @type {Box | undefined} Under the pointer, or the keyboard's cursor. */
  #pointed;
  #surface;
  #onChoose;

  /**
   * @param {string} label
   * @param {(context: Context) => void} onChoose
   */
  constructor(label, onChoose) {
    this.#onChoose = onChoose;
    const usage = `${label}. Arrow keys move, Enter zooms and inspects, Backspace zooms out.`;
    this.#surface = new Surface(
      usage,
      (pen) => this.#paint(pen),
      () => this.#layOut(true),
    );
    this.element = this.#surface.element;
    this.element.classList.add("flame");
    this.#listen();
  }

  /** @param {Flame} flame */
  show(flame) {
    const moved = flame.zoom !== this.#flame?.zoom;
    this.#flame = flame;
    this.#layOut(moved);
    this.#surface.redraw();
  }

  #listen() {
    const leave = () => {
      this.#point(undefined);
      hideTip();
    };
    this.element.addEventListener("pointermove", (event) => {
      this.#point(this.#boxAt(event));
      showTip(event, this.#tip());
    });
    this.element.addEventListener("pointerleave", leave);
    this.element.addEventListener("blur", leave);
    this.element.addEventListener("click", (event) => this.#choose(this.#boxAt(event)?.context));
    this.element.addEventListener(
      "keydown",
      keyActions({
        ArrowLeft: () => this.#step((box, row) => row[row.indexOf(box) - 1]),
        ArrowRight: () => this.#step((box, row) => row[row.indexOf(box) + 1]),
        ArrowUp: () => this.#step(({ context }) => this.#boxOf(context.parent)),
        ArrowDown: () =>
          this.#step(({ context }) =>
            this.#rows[context.depth + 1]?.find((box) => box.context.parent === context),
          ),
        Enter: () => this.#choose(this.#pointed?.context),
        Backspace: () => this.#choose(this.#flame?.zoom.parent),
        Home: () => this.#choose(this.#flame?.zoom.path[0]),
      }),
    );
  }

  /** @param {Context | null | undefined} context */
  #choose(context) {
    if (context) this.#onChoose(context);
  }

  /** @param {boolean} revealZoom */
  #layOut(revealZoom) {
    if (!this.#flame) return;
    const { zoom, weigh } = this.#flame;
    const { width } = this.#surface;
    const scale = width / weigh(zoom);
    this.#rows = zoom.path.map((context) => [{ context, x: 0, width }]);
    for (let row = this.#rows[zoom.depth]; row.length > 0; this.#rows.push(row)) {
      row = row.flatMap((box) => (box.crowd ? [] : childBoxes(box, (context) => weigh(context) * scale)));
    }
    this.#pointed = undefined;
    this.#surface.setHeight((this.#rows.length - 1) * ROW);
    // The frames below the zoom are what the reader asked for.
    const lowest = zoom.depth * ROW - this.element.clientHeight / 3;
    if (revealZoom)
      this.element.scrollTop = clamp(this.#surface.top, lowest, Math.max(0, zoom.depth - 1) * ROW);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paint(pen) {
    if (!this.#flame) return;
    const { zoom, fill, rootName, chosen = -1 } = this.#flame;
    const last = Math.min(this.#rows.length, Math.ceil(this.#surface.bottom / ROW));
    for (let depth = Math.floor(this.#surface.top / ROW); depth < last; ++depth) {
      const y = depth * ROW;
      pen.globalAlpha = depth < zoom.depth ? 0.5 : 1;
      for (const { context, x, width, crowd } of this.#rows[depth]) {
        pen.fillStyle = crowd || !context.fn ? colour("neutral", 0.6) : fill(context);
        const left = Math.round(x);
        const drawn = Math.max(1, Math.round(x + width) - left - 1);
        pen.fillRect(left, y, drawn, ROW - 1);
        pen.fillStyle = colour(crowd ? "muted" : "ink");
        if (context.fn?.id === chosen && !crowd) pen.fillRect(left, y + ROW - 3, drawn, 2);
        if (width < 32) continue;
        const name = crowd ? "narrower frames" : (context.fn?.name ?? rootName);
        drawLabel(pen, (room) => fitName(name, room), { x: left + 5, y: y + ROW / 2, width: width - 9 });
      }
    }
    if (!this.#pointed) return;
    const { context, x, width, crowd } = this.#pointed;
    pen.globalAlpha = 1;
    pen.strokeStyle = colour("ink");
    pen.lineWidth = 1.5;
    pen.strokeRect(
      Math.round(x) + 0.75,
      (context.depth + (crowd ? 1 : 0)) * ROW + 0.75,
      width - 2.5,
      ROW - 2.5,
    );
  }

  /** @param {MouseEvent} event */
  #boxAt(event) {
    const { x, y } = this.#surface.locate(event);
    return this.#rows[Math.floor(y / ROW)]?.find((box) => x >= box.x && x < box.x + box.width);
  }

  /** @param {Context | null | undefined} context */
  #boxOf(context) {
    return context
      ? this.#rows[context.depth]?.find((box) => box.context === context && !box.crowd)
      : undefined;
  }

  /** @param {Box | undefined} box */
  #point(box) {
    if (box === this.#pointed) return;
    this.#pointed = box;
    this.element.style.cursor = box ? "pointer" : "";
    this.#surface.redraw();
  }

  /** @returns {Tip | undefined} */
  #tip() {
    if (this.#pointed?.crowd)
      return { title: "Frames too narrow to draw. The call tree lists them.", facts: [] };
    return this.#pointed && this.#flame?.describe(this.#pointed.context);
  }

  /** @param {(box: Box, row: Box[]) => Box | undefined} next */
  #step(next) {
    const from = (this.#pointed?.crowd ? undefined : this.#pointed) ?? this.#boxOf(this.#flame?.zoom);
    if (!from) return;
    const row = this.#rows[from.context.depth].filter(({ crowd }) => !crowd);
    const box = next(from, row) ?? from;
    const y = box.context.depth * ROW;
    this.#point(box);
    this.element.scrollTop = clamp(this.#surface.top, y + ROW - this.element.clientHeight, y);
    const { left, top } = this.element.getBoundingClientRect();
    showTip({ clientX: left + box.x, clientY: top + y + ROW / 2 - this.#surface.top }, this.#tip());
    this.element.ariaDescription = box.context.fn?.name ?? null;
  }
}

/**
 * The widest first.
 * @param {Box} parent
 * @param {(context: Context) => number} widthOf
 */
function childBoxes({ context: parent, x }, widthOf) {
  /** @type {Box[]} */
  const boxes = [];
  let crowdWidth = 0;
  for (const context of parent.children) {
    const width = widthOf(context);
    if (width >= NARROWEST) boxes.push({ context, x, width });
    else crowdWidth += width;
  }
  boxes.sort((a, b) => b.width - a.width);
  if (crowdWidth >= 1) boxes.push({ context: parent, x, width: crowdWidth, crowd: true });
  for (const box of boxes) {
    box.x = x;
    x += box.width;
  }
  return boxes;
}
