/** @import { Child } from "../dom.js" */
/** @import { Tip } from "./tooltip.js" */
import { clamp, html, refill, svg } from "../dom.js";
import { hideTip, showTip } from "./tooltip.js";

/**
 * @typedef {object} Axis
 * @property {number} low
 * @property {number} high
 * @property {(value: number, step: number) => string} [label] without it the axis has no ticks
 * @property {boolean} [whole] ticks fall on whole numbers
 *
 * @typedef {{x: (value: number) => number, y: (value: number) => number, left: number, right: number,
 *   top: number, bottom: number}} Plot
 * @typedef {{x: number, y: number, tip: () => Tip}} Point In the axes' units.
 */

/**
 * Round values between two ends, about `wanted` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 * @param {number} [smallestStep]
 */
export function ticks(low, high, wanted, smallestStep = 0) {
  const rough = Math.max((high - low) / Math.max(wanted, 1), smallestStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const values = [];
  for (let i = Math.ceil(low / step); i * step <= high; ++i) values.push(i * step + 0);
  return { values, step };
}

/**
 * The ends of an axis that holds the values with some room to spare.
 * @param {number[]} values
 */
export function paddedRange(values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const spare = (high - low) * 0.08 || Math.abs(high) * 0.02 || 1;
  return { low: low >= 0 ? Math.max(0, low - spare) : low - spare, high: high + spare };
}

/**
 * The same, but a few wild values do not flatten the rest: they fall outside.
 * @param {number[]} values
 */
export function robustRange(values) {
  const sorted = Float64Array.from(values).sort();
  const [low, high] = [0.1, 0.9].map((rank) => sorted[Math.round(rank * (sorted.length - 1))]);
  const reach = 4 * (high - low) || Infinity;
  return paddedRange(values.filter((value) => value >= low - reach && value <= high + reach));
}

/**
 * Any number of points as one element. Those beyond the axis become arrowheads at its end.
 * @param {Plot} plot
 * @param {{x: number, y: number}[]} points
 * @param {string} style
 */
export function dots(plot, points, style) {
  const radius = points.length > 600 ? 1.4 : points.length > 120 ? 2 : 2.8;
  const shapes = points.map((point) => {
    const [x, y] = [plot.x(point.x).toFixed(1), plot.y(point.y)];
    if (y < plot.top) return `M${x} ${plot.top - 5}l3.5 6h-7z`;
    if (y > plot.bottom) return `M${x} ${plot.bottom}l3.5 -6h-7z`;
    return `M${x} ${(y - radius).toFixed(1)}a${radius} ${radius} 0 1 0 .01 0`;
  });
  return svg("path", { class: `dots ${style}`, d: shapes.join("") });
}

/**
 * @param {Plot} plot
 * @param {number} value
 * @param {string} style
 */
export function level(plot, value, style) {
  const y = plot.y(value);
  return (
    y >= plot.top && y <= plot.bottom && svg("path", { class: style, d: `M${plot.left} ${y}H${plot.right}` })
  );
}

/**
 * @param {Plot} plot
 * @param {number | null} low
 * @param {number | null} high
 * @param {string} style
 */
export function band(plot, low, high, style) {
  if (low === null || high === null) return null;
  const [top, bottom] = [high, low].map((value) => clamp(plot.y(value), plot.top, plot.bottom));
  return svg("rect", {
    class: `band ${style}`,
    x: plot.left,
    y: top,
    width: plot.right - plot.left,
    height: bottom - top,
  });
}

/**
 * @param {Plot} plot
 * @param {Axis} x
 * @param {Axis} y
 */
function axes(plot, x, y) {
  /**
   * @param {Axis} axis
   * @param {number} wanted
   * @param {(value: number, text: string) => SVGElement[]} draw
   */
  const marks = ({ low, high, label, whole }, wanted, draw) => {
    const { values, step } = ticks(low, high, wanted, whole ? 1 : 0);
    return label ? values.flatMap((value) => draw(value, label(value, step))) : [];
  };
  return [
    ...marks(y, (plot.bottom - plot.top) / 30, (value, text) => [
      svg("path", { class: "grid", d: `M${plot.left} ${Math.round(plot.y(value)) + 0.5}H${plot.right}` }),
      svg("text", { x: plot.left - 8, y: plot.y(value) + 4, "text-anchor": "end" }, text),
    ]),
    ...marks(x, (plot.right - plot.left) / 80, (value, text) => [
      svg("text", { x: plot.x(value), y: plot.bottom + 17, "text-anchor": "middle" }, text),
    ]),
    svg("path", { class: "axis", d: `M${plot.left} ${plot.bottom + 0.5}H${plot.right}` }),
  ];
}

/**
 * A chart that is drawn again whenever its width changes.
 * @param {object} options
 * @param {string} options.label
 * @param {number} options.height
 * @param {Axis} options.x
 * @param {Axis} options.y
 * @param {(plot: Plot) => Child[]} options.marks
 * @param {Point[]} [options.points] the nearest one to the pointer gets a tip
 */
export function chart({ label, height, x, y, marks, points = [] }) {
  const picture = svg("svg", { role: "img", "aria-label": label, width: "100%", height });
  const element = html("div", "chart", picture);
  /** @type {Plot} */
  const plot = {
    left: y.label ? 66 : 20,
    right: 0,
    top: 10,
    bottom: height - (x.label ? 24 : 4),
    x: (value) => plot.left + ((value - x.low) / (x.high - x.low)) * (plot.right - plot.left),
    y: (value) => plot.bottom - ((value - y.low) / (y.high - y.low)) * (plot.bottom - plot.top),
  };
  new ResizeObserver(() => {
    plot.right = element.clientWidth - (x.label ? 20 : 2);
    if (plot.right > plot.left) refill(picture, axes(plot, x, y), marks(plot));
  }).observe(element);

  const showNearest = (/** @type {MouseEvent} */ event) => {
    const { left, top } = picture.getBoundingClientRect();
    const distance = (/** @type {Point} */ point) =>
      Math.hypot(
        left + plot.x(point.x) - event.clientX,
        top + clamp(plot.y(point.y), plot.top, plot.bottom) - event.clientY,
      );
    const nearest = points.reduce(
      (best, point) => (distance(point) < distance(best) ? point : best),
      points[0],
    );
    showTip(event, nearest && distance(nearest) < 40 ? nearest.tip() : null);
  };
  element.addEventListener("pointermove", showNearest);
  // A finger does not hover, and has left by the time of its click.
  element.addEventListener("click", showNearest);
  element.addEventListener("pointerleave", hideTip);
  return element;
}
