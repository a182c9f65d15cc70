/** @import { Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Bench, Change, Comparison, Cost, Ratio } from "../data/types.js" */
/** @import { Column } from "../widgets/table.js" */
import { HEAP_FIGURES } from "../data/heap.js";
import { html } from "../dom.js";
import { capitalised, change, count, duration, quantity, shortPlace, signed } from "../format.js";
import { linkTo } from "../route.js";
import { band, chart, dots, level, paddedRange, robustRange } from "../widgets/chart.js";
import { functionLink, styledName } from "../widgets/figures.js";
import { absent, badge, factList, legend, muted, note, scrollingPage, section } from "../widgets/layout.js";
import { numberColumn, table, textColumn } from "../widgets/table.js";
import { differenceFlame, differenceLegend, differenceTree, flamePreview } from "./flames.js";
import { VERDICT_TONES, gateFindings, medianStat, ratioInterval, verdictStat } from "./headline.js";
import { absentView, whyNoComparison, whyNoDifferential } from "./reasons.js";

/**
 * Each ratio with its interval, on one scale.
 * @param {Bench} bench
 * @param {Comparison} comparison
 */
function ratioTable(bench, comparison) {
  const rows = comparison.metrics.flatMap((ratio) => {
    const metric = bench.metrics.find(({ name }) => name === ratio.metric);
    if (!metric) return [];
    const amounts = metric.better === "lower" ? ["more", "less"] : ["worse", "better"];
    const words = metric === bench.metrics[0] ? ["slower", "faster"] : amounts;
    return [{ ...ratio, name: capitalised(metric.title), words }];
  });
  const limit = 1 + bench.gate.max_regression_percent / 100;
  const precision = bench.plan.precision_percent / 100;
  const ends = rows
    .flatMap((row) => [row.ci_low ?? row.ratio, row.ci_high ?? row.ratio])
    .filter((end) => end !== null);
  const { low, high } = paddedRange([1 - precision, 1 + precision, limit, ...ends]);
  /** @type {(style: string, from: number, to?: number) => HTMLElement} */
  const mark = (style, from, to = from) => {
    const [left, width] = [from - low, to - from].map((length) => (100 * length) / (high - low));
    return html("i", { class: style, style: `left: ${left}%; width: ${width}%` });
  };
  /** @type {Column<(typeof rows)[number]>[]} */
  const columns = [
    { title: "Measure", cell: (row) => row.name, width: 180, style: "words" },
    {
      title: "Change",
      cell: (row) => (row.ratio === null ? "from 0" : change(row.ratio)),
      width: 68,
      style: "num",
    },
    {
      title: "Interval",
      cell: (row) => row.ratio !== null && row.ci_low !== null && ratioInterval(row),
      width: 220,
      style: "muted minor",
    },
    {
      title: "",
      style: "minor",
      cell: (row) =>
        row.ratio !== null &&
        html(
          "div",
          `forest ${VERDICT_TONES[row.verdict]}`,
          mark("same", 1 - precision, 1 + precision),
          mark("zero", 1),
          row === rows[0] && mark("limit", limit),
          mark("interval", row.ci_low ?? row.ratio, row.ci_high ?? row.ratio),
          mark("estimate", row.ratio),
        ),
    },
    {
      title: "Verdict",
      cell: ({ verdict, words }) =>
        badge(words[["slower", "faster"].indexOf(verdict)] ?? verdict, VERDICT_TONES[verdict]),
      width: 96,
    },
  ];
  const key = legend([
    ["same", `Same: within ${bench.plan.precision_percent}%`],
    ["limit", `The gate's limit: +${bench.gate.max_regression_percent}%`],
  ]);
  return section("Candidate against baseline", key, table("Ratios", columns, rows));
}

/**
 * @param {Bench} bench
 * @param {Comparison} comparison
 */
function pairsChart(bench, comparison) {
  const points = bench.samples_ns.map((after, index) => {
    const before = comparison.baseline.samples_ns[index];
    /** @type {[string, string][]} */
    const facts = [
      ["Baseline", duration(before, 1)],
      ["Candidate", duration(after, 1)],
      ["Change", change(after / before)],
    ];
    return {
      x: index + 1,
      y: Math.max(after, 1) / Math.max(before, 1) - 1,
      tip: () => ({ title: `Pair ${index + 1}`, facts }),
    };
  });
  const { low, high } = robustRange(points.map(({ y }) => y));
  return chart({
    label: "The change within each pair of runs",
    height: 200,
    x: { low: 0.5, high: points.length + 0.5, whole: true, label: count },
    y: {
      ...paddedRange([low, high, 0]),
      label: (part) => signed(part, (size) => `${quantity(size * 100)}%`),
    },
    marks: (plot) => [
      level(plot, 0, "axis"),
      band(plot, (comparison.ci_low ?? 1) - 1, (comparison.ci_high ?? 1) - 1, "candidate"),
      level(plot, comparison.ratio - 1, "line candidate"),
      dots(plot, points, "candidate"),
    ],
    points,
  });
}

/**
 * @param {Profile} profile
 * @param {string} title
 * @param {Change[]} changes
 * @param {(cost: Cost) => number | null} read
 * @param {(value: number) => string} format
 * @param {number | null} [missing] the amount of a function that a side's profile does not list
 */
function changeTable(profile, title, changes, read, format, missing = null) {
  const amount = (/** @type {Cost | null} */ cost) => cost && read(cost);
  const difference = (/** @type {Change} */ { before, after }) =>
    (amount(after) ?? 0) - (amount(before) ?? 0);
  const changed = changes
    .filter(difference)
    .sort((a, b) => Math.abs(difference(b)) - Math.abs(difference(a)));
  if (changed.length === 0) return null;
  /** @type {(heading: string, side: "before" | "after") => Column<Change>} */
  const sideColumn = (heading, side) =>
    numberColumn(heading, (row) => amount(row[side]), String, {
      cell: (row) => {
        const value = amount(row[side]) ?? missing;
        return value === null ? muted(row[side] ? "not measured" : "absent") : format(value);
      },
      width: 108,
      style: "minor",
    });
  const name = (/** @type {Change} */ row) => {
    const fn = row.after && profile.find(row);
    const label = fn ? functionLink(fn) : styledName(row.name);
    return row.code_changed ? html("span", {}, badge("changed", "warn"), " ", label) : label;
  };
  /** @type {Column<Change>[]} */
  const columns = [
    numberColumn("Change", difference, String, {
      cell: (row) => html("span", difference(row) > 0 ? "bad" : "good", signed(difference(row), format)),
      width: 108,
    }),
    textColumn("Function", (row) => row.name, { cell: name }),
    textColumn("Where", shortPlace, { width: 200, style: "muted minor" }),
    sideColumn("Baseline", "before"),
    sideColumn("Candidate", "after"),
  ];
  return section(title, null, table(title, columns, changed, { limit: 8 }));
}

/** @param {Report} report */
function explanation(report) {
  const { profile, diff } = report;
  const root = differenceTree(report, false);
  const heading = diff?.outside_main ? "What changed outside main()" : "What changed";
  const tables =
    profile && diff
      ? [
          diff.event_is_time
            ? changeTable(profile, `${heading}: CPU time`, diff.time, (cost) => cost.own, duration)
            : changeTable(profile, `What changed: ${diff.event}`, diff.time, (cost) => cost.own, quantity),
          changeTable(profile, `${heading}: waiting`, diff.waits, (cost) => cost.wait_ns, duration),
          ...HEAP_FIGURES.filter(({ key }) => key !== "short_lived").map(({ key, title, format }) =>
            changeTable(
              profile,
              `What changed in memory: ${title.toLowerCase()}`,
              diff.heap ?? [],
              (cost) => cost.heap?.[key] ?? null,
              format,
              0,
            ),
          ),
          changeTable(profile, "What changed: calls", diff.calls, (cost) => cost.calls, quantity),
        ]
      : [];
  const title = "Differential flame graph";
  if (!profile || !root)
    return [...tables, section(title, null, absent("No profiles to compare", whyNoDifferential(report)))];
  return [
    ...tables,
    tables.every((element) => !element) && note("No function changed by more than the sampling noise."),
    section(
      title,
      [differenceLegend(), html("a", { href: linkTo("flame", { shape: "difference" }) }, "Explore")],
      flamePreview(differenceFlame(profile, root, false), { shape: "difference" }),
    ),
  ];
}

/** @param {Report} report */
export function comparisonView(report) {
  const { bench, diff } = report;
  if (!bench && diff) {
    const caveat =
      "The profiles were taken at different times, so a change in the machine's speed shows too.";
    const sides = factList([
      ["Baseline", diff.before.label],
      ["Candidate", diff.after.label],
    ]);
    return { element: scrollingPage(section("Two profiles", caveat, sides), explanation(report)) };
  }
  if (!bench?.comparison) return absentView("No comparison", whyNoComparison(report));
  const { comparison } = bench;
  const pairs = section(
    "Pair by pair",
    html("a", { href: linkTo("runs") }, "Both sides' runs"),
    pairsChart(bench, comparison),
    note(
      "The two programs ran in pairs, in random order, so that a change in the machine's load reaches both.",
    ),
  );
  const element = scrollingPage(
    html(
      "div",
      "stats lead",
      verdictStat(bench),
      medianStat("Baseline", comparison.baseline.summary, report.timing_outdated),
      medianStat("Candidate", bench.summary, report.timing_outdated, bench.gate),
    ),
    gateFindings(bench.gate),
    ratioTable(bench, comparison),
    report.baseline ? [...explanation(report), pairs] : [pairs, ...explanation(report)],
  );
  return { element };
}
