/** @import { FunctionRow, Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Column } from "../widgets/table.js" */
import { doubtsAbout } from "../data/doubts.js";
import { userLineOf } from "../data/user_lines.js";
import { html, refill } from "../dom.js";
import { duration, percent, shortPlace } from "../format.js";
import { fitName } from "../names.js";
import { linkTo, whenChanged } from "../route.js";
import { showsInternals } from "../widgets/controls.js";
import { figureColumns, functionLink } from "../widgets/figures.js";
import { absent, badge, muted, prose, scrollingPage, section, stat, warnings } from "../widgets/layout.js";
import { numberColumn, table, textColumn } from "../widgets/table.js";
import { findingsSection } from "./findings.js";
import { categoryLegend, flamePreview, weightFlame } from "./flames.js";
import { gateFindings, medianStat, metricStats, sampledStat, verdictStat } from "./headline.js";
import { rankSections } from "./ranks.js";
import { whyNoPass, whyNoTiming } from "./reasons.js";
import { runsChart, runsLegend } from "./run_charts.js";

const HOT_SPOTS = 8;
const WAITS = 4;

/** @param {import("../data/types.js").Bench} bench */
function medianTitle(bench) {
  if (bench.per_iteration) return "Median time of an iteration";
  if (bench.invocation.load?.length) return "Median time of the server, under load";
  return bench.narrowed ? "Median, from START to STOP" : "Median time in main()";
}

/** @param {Report} report */
function headline(report) {
  const { bench, profile } = report;
  return html(
    "div",
    "stats lead",
    bench && medianStat(medianTitle(bench), bench.summary, report.timing_outdated, bench.gate),
    bench && verdictStat(bench),
    profile?.sampled && sampledStat(profile, report.profile_outdated),
    bench && metricStats(bench),
    !bench && stat("Median time", muted("Not timed"), prose(whyNoTiming(report))),
  );
}

/**
 * Each function is told by the line of the user's source that its time leads back to, and opens there.
 * @param {Report} report
 * @param {Profile} profile
 * @param {FunctionRow[]} rows
 * @returns {Column<FunctionRow>[]}
 */
function identityColumns({ annotations }, profile, rows) {
  const leads = new Map(rows.map(({ fn }) => [fn, userLineOf(annotations, profile, fn)]));
  const link = (/** @type {FunctionRow} */ { fn }) => {
    const lead = leads.get(fn);
    return html("div", "one-line", functionLink(fn, { line: lead?.fn === fn ? lead.line : null }));
  };
  const where = (/** @type {FunctionRow} */ { fn }) => {
    const lead = leads.get(fn);
    if (!lead) return shortPlace(fn);
    const place = shortPlace({ file: lead.fn.file, line: lead.line ?? lead.fn.line });
    return lead.fn === fn
      ? place
      : html("span", { title: lead.fn.name }, `from ${fitName(lead.fn.name, 28)}, ${place}`);
  };
  return [
    textColumn("Function", ({ fn }) => fn.name, { cell: link }),
    { title: "Where", cell: where, width: 290, style: "muted minor" },
  ];
}

/**
 * @param {Report} report
 * @param {Profile} profile
 */
function profileSections(report, profile) {
  const rows = profile.functionRows(showsInternals());
  const hottest = rows
    .filter((row) => row.selfSamples > 0)
    .sort((a, b) => b.self - a.self)
    .slice(0, HOT_SPOTS);
  const { self, calls } = figureColumns(profile, hottest[0].self);
  const waiting = rows.filter((row) => row.selfWait > (profile.facts.median_ns ?? profile.total) / 50);
  waiting.sort((a, b) => b.selfWait - a.selfWait).splice(WAITS);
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
    findingsSection(profile),
    section(
      "Hot spots",
      [stale, html("a", { href: linkTo("functions") }, "All functions")],
      table(
        "Hot spots",
        [...self, ...identityColumns(report, profile, hottest), ...calls, plainTotal],
        hottest,
        plain,
      ),
    ),
    ...rankSections(profile),
    section(
      "Flame graph",
      [categoryLegend(profile), html("a", { href: linkTo("flame") }, "Explore")],
      flamePreview(weightFlame(profile, profile.breakdown(showsInternals()).root, false), {}),
    ),
    waiting.length > 0 &&
      section(
        "Waiting",
        html("a", { href: linkTo("flame", { metric: "wait" }) }, "Flame graph of waits"),
        table("Waiting", [waitColumn, ...identityColumns(report, profile, waiting)], waiting, plain),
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
