/** @import { FunctionRow, Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Column } from "../widgets/table.js" */
import { doubtsAbout } from "../data/doubts.js";
import { html, refill } from "../dom.js";
import { duration, percent, shortPlace } from "../format.js";
import { fitName } from "../names.js";
import { linkTo, whenChanged } from "../route.js";
import { showsInternals } from "../widgets/controls.js";
import { figureColumns, functionLink } from "../widgets/figures.js";
import { absent, badge, muted, prose, scrollingPage, section, stat, warnings } from "../widgets/layout.js";
import { numberColumn, table, textColumn } from "../widgets/table.js";
import { categoryLegend, flamePreview, weightFlame } from "./flames.js";
import { gateFindings, medianStat, metricStats, sampledStat, verdictStat } from "./headline.js";
import { whyNoPass, whyNoTiming } from "./reasons.js";
import { runsChart, runsLegend } from "./run_charts.js";

const HOT_SPOTS = 8;
const WAITS = 4;

/** @param {import("../data/types.js").Bench} bench */
function medianTitle(bench) {
  if (bench.per_iteration) return "Median time of an iteration";
  return bench.narrowed ? "Median, from START to STOP" : "Median time in main()";
}

/** @param {Report} report */
function headline(report) {
  const { bench, profile } = report;
  return html(
    "div",
    "stats lead",
    bench && medianStat(medianTitle(bench), bench.summary, report.timing_outdated),
    bench && verdictStat(bench),
    profile?.sampled && sampledStat(profile, report.profile_outdated),
    bench && metricStats(bench),
    !bench && stat("Median time", muted("Not timed"), prose(whyNoTiming(report))),
  );
}

/**
 * A library function is told by who calls it, and the user's own by where it is.
 * @param {Profile} profile
 * @param {"self" | "selfWait"} figure that picks among the callers
 * @returns {Column<FunctionRow>[]}
 */
function identityColumns(profile, figure) {
  const { contexts } = profile.breakdown(showsInternals());
  const cell = (/** @type {FunctionRow} */ { fn }) => {
    if (fn.category === "user") return shortPlace(fn);
    const uses = contexts.filter((context) => context.fn === fn && context[figure] > 0);
    const callers = new Set(uses.sort((a, b) => b[figure] - a[figure]).map(({ parent }) => parent?.fn));
    const [caller] = callers;
    if (!caller) return shortPlace(fn);
    const others = callers.size > 1 ? ` and ${callers.size - 1} more` : "";
    return html("span", { title: caller.name }, `from ${fitName(caller.name, 32)}${others}`);
  };
  return [
    textColumn("Function", ({ fn }) => fn.name, { cell: ({ fn }) => functionLink(fn) }),
    { title: "Where", cell, width: 290, style: "muted extra" },
  ];
}

/**
 * @param {Report} report
 * @param {Profile} profile
 */
function profileSections(report, profile) {
  const rows = profile.functionRows(showsInternals());
  const hottest = rows.filter((row) => row.selfSamples > 0).sort((a, b) => b.self - a.self);
  const { self, calls } = figureColumns(profile, hottest[0].self);
  const waiting = rows.filter((row) => row.selfWait > (profile.facts.median_ns ?? profile.total) / 50);
  waiting.sort((a, b) => b.selfWait - a.selfWait);
  const stale = report.profile_outdated && badge("out of date", "warn");
  const waitColumn = numberColumn("Blocked", (/** @type {FunctionRow} */ row) => row.selfWait, duration);
  const totalShare = (/** @type {FunctionRow} */ row) => row.total / profile.total;
  const plainTotal = numberColumn("Total", totalShare, percent, {
    width: 72,
    style: "minor",
    hint: "With callees",
  });
  const plain = { sortable: false };
  return [
    section(
      "Hot spots",
      [stale, html("a", { href: linkTo("functions") }, "All functions")],
      table(
        "Hot spots",
        [...self, ...identityColumns(profile, "self"), ...calls, plainTotal],
        hottest.slice(0, HOT_SPOTS),
        plain,
      ),
    ),
    section(
      "Flame graph",
      [categoryLegend(profile), html("a", { href: linkTo("flame") }, "Explore")],
      flamePreview(weightFlame(profile, profile.breakdown(showsInternals()).root, false), {}),
    ),
    waiting.length > 0 &&
      section(
        "Waiting",
        html("a", { href: linkTo("flame", { metric: "wait" }) }, "Flame graph of waits"),
        table(
          "Waiting",
          [waitColumn, ...identityColumns(profile, "selfWait")],
          waiting.slice(0, WAITS),
          plain,
        ),
      ),
  ];
}

/** @param {Report} report */
export function overviewView(report) {
  const { bench, profile } = report;
  const profiled = html("div", "stack");
  const runs =
    bench &&
    section(
      "Runs",
      [runsLegend(bench), html("a", { href: linkTo("runs") }, "Statistics")],
      runsChart(bench, 190),
    );
  const notices = [bench && gateFindings(bench.gate), warnings(doubtsAbout(report))].filter(Boolean);
  const element = scrollingPage(
    headline(report),
    notices.length > 0 && html("div", "stack tight", notices),
    profile?.sampled
      ? [profiled, runs]
      : [runs, section("Hot spots", null, absent("No samples", whyNoPass(report, "samples")))],
  );
  const draw = () => profile?.sampled && refill(profiled, profileSections(report, profile));
  return { element, update: whenChanged(["internals"], draw) };
}
