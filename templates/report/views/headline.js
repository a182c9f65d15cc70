// The figures at the top of the overview and of the comparison.

/** @import { Profile } from "../data/profile.js" */
/** @import { Bench, Gate, MetricRatio, Ratio, Side, Summary, Verdict } from "../data/types.js" */
import { html } from "../dom.js";
import {
  capitalised,
  change,
  confidence,
  count,
  dateTime,
  duration,
  durationRange,
  metricValue,
  plural,
} from "../format.js";
import { badge, muted, stat } from "../widgets/layout.js";

const MOST_METRIC_STATS = 3;

/** @type {Record<Verdict, string>} */
export const VERDICT_TONES = { slower: "bad", faster: "good", same: "", inconclusive: "warn" };

/** @param {string} amount such as "12.3 ms" */
function withSmallUnit(amount) {
  const [number, unit] = amount.split(" ");
  return [number, unit && html("small", {}, ` ${unit}`)];
}

/**
 * @param {Summary} summary
 * @param {Gate} [gate]
 */
function isOverBudget(summary, gate) {
  return summary.median_ns > (gate?.max_median_ns ?? Infinity);
}

/**
 * @param {string} name
 * @param {Summary} summary
 * @param {boolean} isOutdated
 * @param {Gate} [gate] whose budget this median must keep
 */
export function medianStat(name, summary, isOutdated, gate) {
  const { ci_low_ns: low, ci_high_ns: high } = summary;
  const broken = isOverBudget(summary, gate);
  const doubt = isOutdated ? "out of date" : !summary.stable && "not stable";
  const marks = [broken && badge("over budget", "bad"), doubt && badge(doubt, "warn")];
  return stat(
    name,
    [...withSmallUnit(duration(summary.median_ns)), ...(marks.some(Boolean) ? marks : [badge("stable")])],
    low === null
      ? "One run gives no interval"
      : `${durationRange(low, high)} at ${confidence(summary.ci_confidence)}`,
    plural(summary.runs, "run") + (broken ? `; the budget is ${duration(gate?.max_median_ns ?? null)}` : ""),
  );
}

/** @param {Omit<MetricRatio, "metric">} ratio */
export function ratioInterval({ ratio, ci_low: low, ci_high: high, confidence: level }) {
  return low === null
    ? "One pair gives no interval"
    : `${change(low, ratio)} to ${change(high, ratio)} at ${confidence(level)}`;
}

/** @param {Gate} gate */
function gateBadge({ status, failed_metrics: metrics, undecided }) {
  if (status === "passed") return undecided ? badge("gate undecided", "warn") : badge("gate passed", "good");
  const cause = metrics.some((name) => name !== "time") ? ` on ${metrics.join(", ")}` : "";
  return status === "failed" && badge(`gate failed${cause}`, "bad");
}

/**
 * The gate's outcome beside a comparison. A median over its budget is marked where it stands, and is not
 * held against the comparison.
 * @param {Bench} bench
 * @param {Ratio} time
 */
function comparisonBadge({ summary, gate }, time) {
  const regressed = (time.ci_low ?? 0) > 1 + gate.max_regression_percent / 100;
  if (regressed || !isOverBudget(summary, gate)) return gateBadge(gate);
  const others = gate.failed_metrics.filter((name) => name !== "time");
  return others.length > 0 && gateBadge({ ...gate, failed_metrics: others });
}

/** @param {Bench} bench */
export function verdictStat(bench) {
  const { comparison, gate } = bench;
  if (comparison) {
    const { verdict, ratio, label } = comparison;
    const value = html(
      "span",
      `verdict ${VERDICT_TONES[verdict]}`,
      verdict,
      html("small", {}, ` ${change(ratio)}`),
    );
    return stat(
      "Verdict",
      [value, comparisonBadge(bench, comparison)],
      ratioInterval(comparison),
      `against ${label}`,
    );
  }
  const absence = gate.missing_baseline ? `New since ${gate.missing_baseline}` : "Nothing to compare with";
  const budgets = [
    gate.max_median_ns !== null && duration(gate.max_median_ns),
    typeof gate.max_allocations === "number" && plural(gate.max_allocations, "allocation"),
  ].filter(Boolean);
  if (budgets.length === 0) return stat("Verdict", muted("No baseline"), absence);
  const failed = gate.status === "failed";
  const value = html("span", `verdict ${failed ? "bad" : ""}`, failed ? "over budget" : "in budget");
  return stat("Verdict", [value, gateBadge(gate)], `The budget is ${budgets.join(" and ")}`, absence);
}

/**
 * The peak memory, and the figures that the program or its harness gave.
 * @param {Side} side
 */
export function metricStats({ metrics }) {
  const value = (/** @type {string} */ name) => metrics.find((metric) => metric.name === name)?.value ?? 0;
  const faults = `${count(value("minor_faults") + value("major_faults"))} page faults`;
  return metrics
    .filter((metric) => metric.headline)
    .slice(0, MOST_METRIC_STATS)
    .map((metric) =>
      stat(capitalised(metric.title), withSmallUnit(metricValue(metric)), metric.name === "memory" && faults),
    );
}

/**
 * @param {Profile} profile
 * @param {boolean} isOutdated
 */
export function sampledStat(profile, isOutdated) {
  const { quality, sampler, event_is_time: isTime, time, per_iteration: perIteration } = profile.facts;
  return stat(
    `Sampled ${profile.weightName}`,
    [...withSmallUnit(profile.amount(profile.total)), isOutdated && badge("out of date", "warn")],
    perIteration
      ? "In one iteration"
      : quality.runs > 1
        ? "In one run, over all threads"
        : isTime && "Over all threads",
    `${plural(quality.samples, "sample")}${quality.runs > 1 ? ` in ${plural(quality.runs, "run")}` : ""}, ${sampler}`,
    time && `Taken ${dateTime(time)}`,
  );
}

/**
 * Why the gate failed, or what it could not rule out.
 * @param {Gate} gate
 */
export function gateFindings({ findings, status }) {
  const items = findings.map((text) => html("li", {}, text));
  return items.length > 0 && html("ul", `warnings ${status === "failed" ? "bad" : "plain"}`, items);
}
