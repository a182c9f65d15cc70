/** @import { Annotation, Bench, Diff, HistoryEntry, ProfilingBlock, TimingBlock } from "./types.js" */
import { Profile } from "./profile.js";

/**
 * @typedef {object} Report
 * @property {string} name
 * @property {string} version
 * @property {Bench | null} bench
 * @property {HistoryEntry[]} history
 * @property {Profile | null} profile
 * @property {Profile | null} baseline
 * @property {(number | null)[]} counterparts for each function of the baseline, its index in the profile
 * @property {Diff | null} diff
 * @property {Record<string, Annotation | undefined>} annotations
 * @property {boolean} timing_outdated
 * @property {boolean} profile_outdated
 * @property {string[]} problems what failed, is out of date or could not be read
 */

/**
 * A large block is embedded gzipped, in base64.
 * @param {string} id
 */
async function readBlock(id) {
  const block = /** @type {HTMLScriptElement} */ (document.getElementById(id));
  if (block.type === "application/json") return JSON.parse(block.text);
  const binary = atob(block.text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @returns {Promise<Report>} */
export const loadReport = async () => {
  /** @type {[TimingBlock, ProfilingBlock]} */
  const [timing, profiling] = await Promise.all([readBlock("timing-data"), readBlock("profiling-data")]);
  return {
    ...timing,
    history: timing.history ?? [],
    profile: profiling.profile && new Profile(profiling.profile),
    baseline: profiling.baseline && new Profile(profiling.baseline),
    counterparts: profiling.counterparts ?? [],
    diff: profiling.diff,
    annotations: profiling.annotations ?? {},
    problems: [...timing.problems, ...profiling.problems],
  };
};
