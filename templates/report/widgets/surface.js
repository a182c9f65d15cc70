import { html } from "../dom.js";
import { onThemeChange } from "../theme.js";

const CANVAS_FONT_SIZE = 11.5;

/** A scrolling picture of any height. Its canvas covers only the part in sight. */
export class Surface {
  #canvas = html("canvas");
  #content = html("div", {}, this.#canvas);
  #paint;
  #scheduled = false;

  /**
   * @param {string} label for a screen reader
   * @param {(pen: CanvasRenderingContext2D) => void} paint draws in the picture's own coordinates
   * @param {() => void} [onResize]
   */
  constructor(label, paint, onResize) {
    this.#paint = paint;
    const attributes = { class: "surface", tabindex: 0, role: "application", "aria-label": label };
    this.element = html("div", attributes, this.#content);
    this.element.addEventListener("scroll", () => this.redraw());
    onThemeChange(() => this.redraw());
    // A frame later, since the reaction may change the size that is being reported.
    const resized = () => {
      if (this.width > 0) onResize?.();
      this.#draw();
    };
    new ResizeObserver(() => requestAnimationFrame(resized)).observe(this.element);
  }

  get width() {
    return this.element.clientWidth;
  }

  get top() {
    return this.element.scrollTop;
  }

  get bottom() {
    return this.element.scrollTop + this.element.clientHeight;
  }

  /** @param {number} pixels */
  setHeight(pixels) {
    this.#content.style.height = `${pixels}px`;
  }

  /**
   * Where a pointer is in the picture.
   * @param {MouseEvent} event
   */
  locate({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top + this.top };
  }

  redraw() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#draw();
    });
  }

  #draw() {
    const height = Math.min(this.element.clientHeight, this.#content.offsetHeight);
    const pen = this.#canvas.getContext("2d");
    if (!pen || this.width === 0) return;
    this.#canvas.width = Math.round(this.width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.#canvas.style.height = `${height}px`;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, -Math.round(this.top * devicePixelRatio));
    pen.font = `${CANVAS_FONT_SIZE}px ${getComputedStyle(this.element).fontFamily}`;
    pen.textBaseline = "middle";
    this.#paint(pen);
  }
}

/**
 * Writes as much of a text as fits a width.
 * @param {CanvasRenderingContext2D} pen
 * @param {(characters: number) => string} shorten
 * @param {{x: number, y: number, width: number}} place
 */
export function drawLabel(pen, shorten, { x, y, width }) {
  for (let room = Math.floor(width / (CANVAS_FONT_SIZE * 0.48)); room >= 3;) {
    const text = shorten(room);
    const needed = pen.measureText(text).width;
    if (needed <= width) return pen.fillText(text, x, y);
    room = Math.min(room - 1, Math.floor((text.length * width) / needed));
  }
}
