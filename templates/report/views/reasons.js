// Why a section has no data, and how to get some.

/** @import { Report } from "../data/report.js" */
import { html } from "../dom.js";
import { absent } from "../widgets/layout.js";

/**
 * What the targets are named after. A case has those of its benchmark.
 * @param {Report} report
 */
export function benchmarkName(report) {
  return report.bench?.benchmark ?? report.name;
}

/**
 * An imported or attached recording has no benchmark behind it.
 * @param {Report} report
 */
function isOutsideRecording({ bench, profile }) {
  return !bench && profile !== null && !profile.facts.build;
}

/** @param {Report} report */
export function whyNoTiming(report) {
  if (report.baseline) return "This page compares two profiles. Their timings are in their own reports.";
  if (isOutsideRecording(report))
    return "This is a recording of a program that CppBench did not build or time.";
  return `The program has not been timed. Build the target \`bench_${benchmarkName(report)}\`.`;
}

/** @param {Report} report */
export function whyNoComparison(report) {
  if (!report.bench) return whyNoTiming(report);
  const { missing_baseline: revision } = report.bench.gate;
  if (revision) return `The benchmark is new: ${revision} does not have its target.`;
  return "No baseline was given. Set `CPPBENCH_BASELINE` to a git revision, or give `cppbench_add` a `COMPARE` target.";
}

/** @param {Report} report */
export function whyNoDifferential(report) {
  if (report.baseline?.sampled && report.profile?.sampled)
    return "The two profiles sampled different events.";
  if (report.baseline) return "One of the two profiles has no samples.";
  if (!report.bench?.comparison) return whyNoComparison(report);
  if (report.bench.gate.status === "failed") return "The two sides could not be profiled.";
  const command = "`cppbench diff BEFORE AFTER -o diff.html` draws one for any two profiled reports.";
  return `Both sides are profiled when the gate fails, and it did not. ${command}`;
}

/**
 * @param {Report} report
 * @param {"samples" | "syscalls" | "heap" | "timeline"} name
 */
export function whyNoPass(report, name) {
  if (!report.profile)
    return `The program has not been profiled. Build the target \`profile_${benchmarkName(report)}\`.`;
  const pass = report.profile.facts.passes[name];
  if (pass?.status === "failed") return `The ${name} pass failed: ${pass.reason}`;
  if (pass?.status === "done") return "The pass ran, and recorded nothing. The program may be too short.";
  if (report.baseline && report.bench) {
    return `A failed gate takes only the passes that explain it. Build the target \`profile_${benchmarkName(report)}\`.`;
  }
  if (pass?.reason) return `The ${name} pass did not run: ${pass.reason}.`;
  if (isOutsideRecording(report))
    return "A recording of a program that CppBench did not build has samples only.";
  return `The pass was off. Add \`${name}\` to \`CPPBENCH_PASSES\` and build \`profile_${benchmarkName(report)}\`.`;
}

/**
 * A whole view that only gives the reason.
 * @param {string} title
 * @param {string} reason
 */
export function absentView(title, reason) {
  return { element: html("div", "page", html("div", "column", absent(title, reason))) };
}
