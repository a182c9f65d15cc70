/** @import { Bench, Side } from "../data/types.js" */
/** @import { Plot } from "../widgets/chart.js" */
import { svg } from "../dom.js";
import { count, duration, durationResolving, plural } from "../format.js";
import { band, chart, dots, level, robustRange } from "../widgets/chart.js";
import { legend } from "../widgets/layout.js";

/**
 * The baseline comes first, so that the candidate is drawn over it.
 * @param {Bench} bench
 * @returns {{side: Side, name: string, style: string}[]}
 */
function sidesOf(bench) {
  const candidate = { side: bench, name: bench.comparison ? "Candidate" : "Time", style: "candidate" };
  if (!bench.comparison) return [candidate];
  return [{ side: bench.comparison.baseline, name: "Baseline", style: "baseline" }, candidate];
}

/**
 * An axis of durations that holds most of each series.
 * @param {number[][]} series
 */
export function durationAxis(series) {
  const ranges = series.map(robustRange);
  const low = Math.min(...ranges.map((range) => range.low));
  const high = Math.max(...ranges.map((range) => range.high));
  /** @type {(value: number, step: number) => string} */
  const label = (value, step) => durationResolving(value, step)(value);
  return { low, high, label };
}

/** @param {Bench} bench */
export function runsLegend(bench) {
  const sides = sidesOf(bench).map(({ side }) => side);
  return legend([
    ["dot candidate", bench.comparison ? "Candidate" : "Run"],
    bench.comparison && ["dot baseline", "Baseline"],
    bench.warmups_ns.length > 0 && ["dot warmup", "Warm-up"],
    sides.some((side) => side.outliers.length > 0) && ["dot outlier", "Outlier"],
    ["line", "Median and its interval"],
  ]);
}

/**
 * Every run in order, the warm-ups first.
 * @param {Bench} bench
 * @param {number} height
 */
export function runsChart(bench, height) {
  const series = sidesOf(bench).map(({ side, name, style }) => {
    const outliers = new Set(side.outliers);
    /** @type {(x: number, y: number, title: string, kind: string) => {x: number, y: number, kind: string, tip: () => import("../widgets/tooltip.js").Tip}} */
    const point = (x, y, title, kind) => ({
      x,
      y,
      kind,
      tip: () => ({ title, facts: [[name, duration(y, 1)]] }),
    });
    const points = [
      ...side.warmups_ns.map((time, i) =>
        point(i + 1 - side.warmups_ns.length, time, `Warm-up ${i + 1}`, "warmup"),
      ),
      ...side.samples_ns.map((time, i) =>
        outliers.has(i)
          ? point(i + 1, time, `Run ${i + 1}, an outlier`, "outlier")
          : point(i + 1, time, `Run ${i + 1}`, ""),
      ),
    ];
    return { summary: side.summary, style, points };
  });
  const marks = (/** @type {Plot} */ plot) => [
    ...series.flatMap(({ summary, style }) => [
      band(plot, summary.ci_low_ns, summary.ci_high_ns, style),
      level(plot, summary.median_ns, `line ${style}`),
    ]),
    ...series.flatMap(({ points, style }) =>
      ["", "warmup", "outlier"].map((kind) =>
        dots(
          plot,
          points.filter((point) => point.kind === kind),
          `${style} ${kind}`,
        ),
      ),
    ),
  ];
  const margin = 0.5 + bench.samples_ns.length / 200;
  return chart({
    label: "The time of each run, in order",
    height,
    x: {
      low: 1 - bench.warmups_ns.length - margin,
      high: bench.samples_ns.length + margin,
      whole: true,
      label: (run) => (run > 0 ? count(run) : ""),
    },
    y: durationAxis(series.map(({ points }) => points.map(({ y }) => y))),
    marks,
    points: series.flatMap(({ points }) => points),
  });
}

/**
 * A histogram of each side, and how many runs lie beyond its ends.
 * @param {Bench} bench
 */
export function distributionChart(bench) {
  const sides = sidesOf(bench);
  const x = durationAxis(sides.map(({ side }) => side.samples_ns));
  const binCount = Math.min(64, 12 + Math.round(2 * Math.sqrt(bench.samples_ns.length)));
  const width = (x.high - x.low) / binCount;
  let beyond = 0;
  const bars = sides.flatMap(({ side, name, style }) => {
    const bins = Array.from({ length: binCount }, (_, i) => ({
      from: x.low + i * width,
      runs: 0,
      name,
      style,
    }));
    for (const time of side.samples_ns) {
      const bin = bins[Math.floor((time - x.low) / width)];
      if (bin) ++bin.runs;
      else ++beyond;
    }
    return bins.filter(({ runs }) => runs > 0);
  });
  const format = durationResolving(x.high, width);
  const element = chart({
    label: "How the times of the runs are distributed",
    height: 200,
    x,
    y: { low: 0, high: Math.max(...bars.map(({ runs }) => runs)) * 1.1, whole: true, label: count },
    marks: (plot) => [
      ...bars.map(({ from, runs, style }) => {
        const size = {
          width: Math.max(1, plot.x(from + width) - plot.x(from) - 1),
          height: plot.bottom - plot.y(runs),
        };
        return svg("rect", { class: `bin ${style}`, x: plot.x(from), y: plot.y(runs), ...size });
      }),
      ...sides.map(({ side, style }) =>
        svg("path", {
          class: `line ${style}`,
          d: `M${plot.x(side.summary.median_ns)} ${plot.top}V${plot.bottom}`,
        }),
      ),
    ],
    points: bars.map(({ from, runs, name }) => ({
      x: from + width / 2,
      y: runs,
      tip: () => ({
        title: `${format(from)} to ${format(from + width)}`,
        facts: [[name, plural(runs, "run")]],
      }),
    })),
  });
  return { element, beyond };
}
