// The figures at the top of the overview and of the comparison.

/** @import { Profile } from "../data/profile.js" */
/** @import { Bench, Gate, Ratio, Summary, Verdict } from "../data/types.js" */
import { html } from "../dom.js";
import { bytes, change, confidence, count, duration, durationRange, plural } from "../format.js";
import { badge, muted, stat } from "../widgets/layout.js";

/** @type {Record<Verdict, string>} */
export const VERDICT_TONES = { slower: "bad", faster: "good", same: "", inconclusive: "warn" };

/** @param {string} amount such as "12.3 ms" */
function withSmallUnit(amount) {
  const [number, unit] = amount.split(" ");
  return [number, unit && html("small", {}, ` ${unit}`)];
}

/**
 * @param {string} name
 * @param {Summary} summary
 */
export function medianStat(name, summary) {
  const { ci_low_ns: low, ci_high_ns: high } = summary;
  return stat(
    name,
    [
      ...withSmallUnit(duration(summary.median_ns)),
      summary.stable ? badge("stable") : badge("not stable", "warn"),
    ],
    low === null
      ? "One run gives no interval"
      : `${durationRange(low, high)} at ${confidence(summary.ci_confidence)}`,
    plural(summary.runs, "run"),
  );
}

/** @param {Ratio} ratio */
export function ratioInterval({ ci_low: low, ci_high: high, confidence: level }) {
  return low === null
    ? "One pair gives no interval"
    : `${change(low)} to ${change(high)} at ${confidence(level)}`;
}

/** @param {Gate} gate */
function gateBadge({ status }) {
  return status !== "none" && badge(`gate ${status}`, status === "failed" ? "bad" : "good");
}

/** @param {Bench} bench */
export function verdictStat({ comparison, gate }) {
  if (comparison) {
    const { verdict, ratio, label } = comparison;
    const value = html(
      "span",
      `verdict ${VERDICT_TONES[verdict]}`,
      verdict,
      html("small", {}, ` ${change(ratio)}`),
    );
    return stat("Verdict", [value, gateBadge(gate)], ratioInterval(comparison), `against ${label}`);
  }
  const absence = gate.missing_baseline ? `New since ${gate.missing_baseline}` : "Nothing to compare with";
  if (gate.max_median_ns === null) return stat("Verdict", muted("No baseline"), absence);
  const failed = gate.status === "failed";
  const value = html("span", `verdict ${failed ? "bad" : ""}`, failed ? "over budget" : "in budget");
  return stat("Verdict", [value, gateBadge(gate)], `The budget is ${duration(gate.max_median_ns)}`, absence);
}

/** @param {Summary} summary */
export function memoryStat(summary) {
  return stat(
    "Peak memory",
    withSmallUnit(bytes(summary.max_rss_bytes)),
    `${count(summary.minor_faults + summary.major_faults)} page faults`,
  );
}

/** @param {Profile} profile */
export function sampledStat(profile) {
  const { quality, sampler, event_is_time: isTime } = profile.facts;
  return stat(
    `Sampled ${profile.weightName}`,
    withSmallUnit(profile.amount(profile.total)),
    quality.runs > 1 ? "In one run, over all threads" : isTime && "Over all threads",
    `${plural(quality.samples, "sample")}${quality.runs > 1 ? ` in ${plural(quality.runs, "run")}` : ""}, ${sampler}`,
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
