/** @import { Report } from "../data/report.js" */
/** @import { Bench, Side } from "../data/types.js" */
import { html } from "../dom.js";
import {
  NOT_MEASURED,
  capitalised,
  change,
  count,
  duration,
  durationRange,
  metricValue,
  percent,
  plural,
} from "../format.js";
import { note, scrollingPage, section } from "../widgets/layout.js";
import { table } from "../widgets/table.js";
import { absentView, whyNoTiming } from "./reasons.js";
import { distributionChart, runsChart, runsLegend } from "./run_charts.js";

/** @typedef {[name: string, read: (side: Side) => string]} Measure */

/** @type {Record<string, string | undefined>} */
const STOPS = {
  fixed_runs: "The number of runs was fixed.",
  precision: "Measuring stopped when the median had reached the precision asked for.",
  verdict: "Measuring stopped when the verdict was clear.",
  run_limit: "Measuring stopped at `MAX_RUNS`.",
  time_limit: "Measuring stopped at `MAX_TIME`.",
};

/** @type {Measure[]} */
const TIMES = [
  ["Median", ({ summary }) => duration(summary.median_ns, 1)],
  ["Its interval", ({ summary }) => durationRange(summary.ci_low_ns, summary.ci_high_ns)],
  ["Mean", ({ summary }) => duration(summary.mean_ns, 1)],
  ["Its standard error", ({ summary }) => percent(summary.relative_standard_error)],
  ["Standard deviation", ({ summary }) => duration(summary.stddev_ns)],
  ["Fastest", ({ summary }) => duration(summary.min_ns, 1)],
  ["90th percentile", ({ summary }) => duration(summary.p90_ns, 1)],
  ["95th percentile", ({ summary }) => duration(summary.p95_ns, 1)],
  ["99th percentile", ({ summary }) => duration(summary.p99_ns, 1)],
  ["Slowest", ({ summary }) => duration(summary.max_ns, 1)],
  [
    "Outliers",
    ({ outliers, samples_ns: samples }) => `${count(outliers.length)} of ${count(samples.length)}`,
  ],
  ["Drift", ({ summary }) => (summary.drift === null ? NOT_MEASURED : change(1 + summary.drift))],
];

/**
 * Every metric but the time, which has a table of its own.
 * @param {Bench} bench
 * @returns {Measure[]}
 */
function otherMeasures(bench) {
  return bench.metrics.slice(1).map(({ name, title }) => [
    capitalised(title),
    (side) => {
      const metric = side.metrics.find((other) => other.name === name);
      if (!metric) return "unavailable";
      return metricValue(metric) + (metric.coverage < 1 ? ` (${percent(metric.coverage)} counted)` : "");
    },
  ]);
}

/**
 * @param {Bench} bench
 * @param {string} title
 * @param {Measure[]} measures
 */
function measureTable(bench, title, measures) {
  /** @type {(heading: string, side: Side) => import("../widgets/table.js").Column<Measure>} */
  const column = (heading, side) => ({ title: heading, cell: ([, read]) => read(side), style: "num" });
  const { comparison } = bench;
  const sides = comparison
    ? [column("Baseline", comparison.baseline), column("Candidate", bench)]
    : [column("Value", bench)];
  return section(
    title,
    null,
    table(title, [{ title: "Measure", cell: ([name]) => name }, ...sides], measures),
  );
}

/** @param {Report} report */
export function runsView(report) {
  const { bench } = report;
  if (!bench) return absentView("No runs", whyNoTiming(report));
  const distribution = distributionChart(bench);
  const run = bench.per_iteration
    ? "the mean of a batch of iterations, in a fresh process"
    : "a fresh process";
  const method = `Each run is ${run}. Outliers stay in every statistic; an arrowhead is a run off the scale.`;
  const element = scrollingPage(
    section(
      "Runs in order",
      runsLegend(bench),
      runsChart(bench, 260),
      note(`${method} ${STOPS[bench.stopped_by] ?? ""}`),
    ),
    section(
      "Distribution",
      distribution.beyond > 0 && `${plural(distribution.beyond, "run")} off the scale`,
      distribution.element,
    ),
    html(
      "div",
      "pair",
      measureTable(bench, "Measured time", TIMES),
      bench.metrics.length > 1 &&
        measureTable(bench, bench.per_iteration ? "Counters" : "The whole process", otherMeasures(bench)),
    ),
  );
  return { element };
}
