/** @import { Report } from "../data/report.js" */
/** @import { HistoryEntry } from "../data/types.js" */
/** @import { Point } from "../widgets/chart.js" */
/** @import { Column } from "../widgets/table.js" */
import { clamp, html, svg } from "../dom.js";
import {
  NOT_MEASURED,
  bytes,
  capitalised,
  change,
  count,
  dateTime,
  duration,
  durationRange,
  metricValue,
  revision,
} from "../format.js";
import { chart, dots } from "../widgets/chart.js";
import { badge, legend, note, scrollingPage, section } from "../widgets/layout.js";
import { numberColumn, table, textColumn } from "../widgets/table.js";
import { VERDICT_TONES } from "./headline.js";
import { absentView, benchmarkName, whyNoTiming } from "./reasons.js";
import { durationAxis } from "./run_charts.js";

const MOST_FIGURE_COLUMNS = 3;

/**
 * Results can be held side by side only if this is the same.
 * @param {HistoryEntry} entry
 */
function conditions({ cpu, runner, compiler, configuration, invocation_id: invocation }) {
  return JSON.stringify([cpu, runner, compiler, configuration, invocation]);
}

/** @param {HistoryEntry[]} history */
function historySection(history) {
  const latest = conditions(history[history.length - 1]);
  /** @type {(Point & {entry: HistoryEntry, alike: boolean})[]} */
  const points = history.map((entry, index) => ({
    x: index + 1,
    y: entry.median_ns,
    entry,
    alike: conditions(entry) === latest,
    tip: () => ({
      title: dateTime(entry.time),
      facts: [
        ["Median", duration(entry.median_ns, 1)],
        ["Interval", durationRange(entry.ci_low_ns, entry.ci_high_ns)],
        ["Commit", revision(entry)],
        ["Build", `${entry.configuration}, ${entry.compiler}`],
        ["Processor", entry.cpu],
      ],
    }),
  }));
  const alike = points.filter((point) => point.alike);
  const others = points.filter((point) => !point.alike);
  const failed = points.filter(({ entry }) => entry.gate === "failed");
  const ends = history.flatMap((entry) => [
    entry.ci_low_ns ?? entry.median_ns,
    entry.ci_high_ns ?? entry.median_ns,
  ]);
  const picture = chart({
    label: "The median of each result, the oldest first",
    height: 260,
    x: {
      low: 0.5,
      high: history.length + 0.5,
      whole: true,
      label: (x) => history[x - 1]?.commit?.slice(0, 7) ?? count(x),
    },
    // However far back a regression began, the latest result is on the scale.
    y: durationAxis([ends, ends.slice(-2)]),
    marks: (plot) => {
      const y = (/** @type {number} */ time) => clamp(plot.y(time), plot.top, plot.bottom);
      const whiskers = points.map(({ x, y: median, entry }) => {
        return `M${plot.x(x)} ${y(entry.ci_low_ns ?? median)}V${y(entry.ci_high_ns ?? median)}`;
      });
      return [
        svg("path", { class: "whisker", d: whiskers.join("") }),
        svg("path", {
          class: "line candidate",
          d: `M${alike.map((point) => `${plot.x(point.x)} ${y(point.y)}`).join("L")}`,
        }),
        dots(plot, alike, "candidate"),
        dots(plot, others, "warmup"),
        dots(plot, failed, "failed"),
      ];
    },
    points,
  });
  const key = legend([
    ["dot candidate", "Median"],
    failed.length > 0 && ["dot failed", "Gate failed"],
    others.length > 0 && ["dot warmup", "Another processor, compiler or input"],
  ]);
  const caveat =
    "These were measured at different times, so they show a trend. Only a comparison is a verdict.";
  return section("Results, oldest first", key, picture, note(caveat));
}

/** @param {HistoryEntry} entry */
function outcome({ comparison, gate, stable }) {
  return html(
    "span",
    { class: "badges", title: comparison && `Against ${comparison.label}` },
    comparison &&
      badge(`${comparison.verdict} ${change(comparison.ratio)}`, VERDICT_TONES[comparison.verdict]),
    gate === "failed" && badge("gate failed", "bad"),
    !stable && badge("not stable"),
  );
}

/**
 * The figures that the program or its harness gave in the latest result.
 * @param {HistoryEntry[]} history
 * @returns {Column<HistoryEntry>[]}
 */
function figureColumns(history) {
  const own = (history[history.length - 1].metrics ?? []).filter(
    ({ headline, name }) => headline && name !== "memory",
  );
  return own.slice(0, MOST_FIGURE_COLUMNS).map(({ name, title, unit }) =>
    numberColumn(
      capitalised(title),
      (entry) => entry.metrics?.find((metric) => metric.name === name)?.value ?? null,
      (value) => (value === null ? NOT_MEASURED : metricValue({ unit, value })),
      { style: "minor" },
    ),
  );
}

/** @param {Report} report */
export function historyView(report) {
  const { history } = report;
  if (history.length === 0) {
    return absentView(
      "No history",
      report.bench ? `Each \`bench_${benchmarkName(report)}\` adds a result.` : whyNoTiming(report),
    );
  }
  /** @type {Column<HistoryEntry>[]} */
  const columns = [
    textColumn("When", (entry) => dateTime(entry.time), { width: 160, style: "minor" }),
    textColumn("Commit", revision, { width: 124 }),
    numberColumn("Median", (entry) => entry.median_ns, duration, { width: 80 }),
    {
      title: "Interval",
      cell: (entry) => durationRange(entry.ci_low_ns, entry.ci_high_ns),
      width: 150,
      style: "muted minor",
    },
    numberColumn("Runs", (entry) => entry.runs, count, { width: 60, style: "minor" }),
    numberColumn("Memory", (entry) => entry.max_rss_bytes, bytes, { style: "minor" }),
    ...figureColumns(history),
    { title: "Outcome", cell: outcome },
    textColumn("Machine", (entry) => entry.machine, { width: 130, style: "muted minor" }),
  ];
  const list = section("Results, newest first", null, table("History", columns, history.toReversed()));
  return { element: scrollingPage(historySection(history), list) };
}
