/** @import { Report } from "./report.js" */

/**
 * Everything that makes the data doubtful, each said once, the gravest first.
 * @param {Report} report
 */
export function doubtsAbout(report) {
  const { bench, profile } = report;
  const doubts = [...report.problems];

  for (const [name, pass] of Object.entries(profile?.facts.passes ?? {})) {
    if (pass?.status === "failed") doubts.push(`The ${name} pass failed: ${pass.reason}`);
  }
  if (bench) {
    const { stable, unstable_reason: reason } = bench.summary;
    if (!stable) doubts.push(reason ? `The timing is not stable: ${reason}.` : "The timing is not stable.");
    doubts.push(...bench.warnings, ...bench.build.warnings, ...bench.machine.warnings);
    const ofBaseline = bench.comparison?.baseline.build.warnings ?? [];
    doubts.push(...ofBaseline.filter((text) => !doubts.includes(text)).map((text) => `Baseline: ${text}`));
  }
  if (profile) {
    const { quality, build, machine } = profile.facts;
    if (quality.partial) doubts.push("A profiled run was cut short. What it had recorded is shown.");
    doubts.push(...quality.warnings, ...(build?.warnings ?? []), ...(machine?.warnings ?? []));
  }
  doubts.push(...(report.baseline?.facts.quality.warnings ?? []).map((text) => `Baseline: ${text}`));
  return [...new Set(doubts)];
}
