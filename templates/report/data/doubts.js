/** @import { Report } from "./report.js" */

/**
 * The profile was taken of other code or input than the timing.
 * @param {Report} report
 */
export function profileIsStale({ bench, profile }) {
  if (!bench || !profile?.facts.build) return false;
  const { build, invocation_id: invocation } = profile.facts;
  return build.id !== bench.build.id || (invocation ?? bench.invocation.id) !== bench.invocation.id;
}

/**
 * Everything that makes the data doubtful, each said once, the gravest first.
 * @param {Report} report
 */
export function doubtsAbout(report) {
  const { bench, profile } = report;
  const doubts = [...report.problems];
  if (profileIsStale(report)) {
    doubts.push(
      `The profile is of an earlier build or input than the timing. Build \`profile_${report.name}\` again.`,
    );
  }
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
