/** @import { Heap, LiveBytes } from "../data/types.js" */
/** @import { Axis, Plot } from "../widgets/chart.js" */
import { svg } from "../dom.js";
import { bytes, duration, percent, quantity } from "../format.js";
import { chart } from "../widgets/chart.js";
import { legend, section } from "../widgets/layout.js";

/**
 * An axis whose ticks are round in KiB, MiB or GiB. Values are divided by its `unit`.
 * @param {number} most
 */
function bytesAxis(most) {
  const unit = 1024 ** Math.max(0, Math.floor(Math.log2(most) / 10));
  /** @type {Axis} */
  const axis = { low: 0, high: (1.08 * most) / unit, label: (value) => bytes(value * unit) };
  return { axis, unit };
}

/**
 * Steps from the left edge. The last value lasts to the right one.
 * @param {Plot} plot
 * @param {LiveBytes} live
 * @param {number} unit
 * @param {string} style
 */
function area(plot, live, unit, style) {
  const steps = live.bytes.map((size, i) => `H${plot.x(i * live.step_ns)}V${plot.y(size / unit)}`);
  const outline = `M${plot.left} ${plot.bottom}${steps.join("")}H${plot.right}`;
  return [
    svg("path", { class: `band ${style}`, d: `${outline}V${plot.bottom}z` }),
    svg("path", { class: `line ${style}`, d: outline }),
  ];
}

/**
 * Nothing if the program held no memory.
 * @param {Heap} heap
 * @param {string} aside
 */
export function liveMemorySection(heap, aside) {
  const series = [
    { name: "Mapped", live: heap.mapped_over_time, style: "baseline" },
    { name: "Heap", live: heap.over_time, style: "candidate" },
  ].filter(({ live }) => live.bytes.length > 0);
  if (series.length === 0) return null;
  const { axis, unit } = bytesAxis(Math.max(heap.peak_bytes, heap.mapped_bytes));
  const end = Math.max(...series.map(({ live }) => live.bytes.length * live.step_ns));
  const element = chart({
    label: "Live memory over time",
    height: 190,
    x: { low: 0, high: end, label: (time) => duration(time) },
    y: axis,
    marks: (plot) => series.flatMap(({ live, style }) => area(plot, live, unit, style)),
    points: series.flatMap(({ name, live }) =>
      live.bytes.map((size, i) => ({
        x: (i + 0.5) * live.step_ns,
        y: size / unit,
        tip: () => ({ title: duration(i * live.step_ns), facts: [[name, bytes(size)]] }),
      })),
    ),
  });
  const key = series.length > 1 && legend(series.map(({ name, style }) => [style, name]));
  return section("Live memory over time", [key, aside], element);
}

/**
 * A bar for each power of two.
 * @param {Heap} heap
 * @param {"allocations" | "allocated_bytes"} figure
 */
export function sizesChart(heap, figure) {
  const bars = heap.sizes.map((size) => ({ ...size, power: Math.log2(size.up_to_bytes) }));
  const share = (/** @type {typeof bars[0]} */ bar) => bar[figure] / (heap[figure] || 1);
  return chart({
    label: figure === "allocations" ? "Allocations by size" : "Bytes by size",
    height: 170,
    x: {
      low: bars[0].power - 1.5,
      high: bars[bars.length - 1].power + 0.5,
      whole: true,
      label: (power) => (power < 0 ? "" : bytes(2 ** power).replace(/\.0+ /, " ")),
    },
    y: {
      low: 0,
      high: 1.08 * Math.max(...bars.map(share)) || 1,
      label: (part) => `${Math.round(100 * part)}%`,
    },
    marks: (plot) =>
      bars.map((bar) => {
        const [left, right] = [plot.x(bar.power - 1), plot.x(bar.power)];
        const height = Math.max(1, plot.bottom - plot.y(share(bar)));
        return svg("rect", {
          class: "bin candidate",
          x: left,
          y: plot.bottom - height,
          width: right - left - 1,
          height,
        });
      }),
    points: bars.map((bar) => ({
      x: bar.power - 0.5,
      y: share(bar),
      tip: () => ({
        title: `${bar.power > 0 ? `Above ${bytes(bar.up_to_bytes / 2)}, up` : "Up"} to ${bytes(bar.up_to_bytes)}`,
        facts: [
          ["Allocations", `${quantity(bar.allocations)}  ·  ${percent(bar.allocations / heap.allocations)}`],
          ["Allocated", bytes(bar.allocated_bytes)],
        ],
      }),
    })),
  });
}
