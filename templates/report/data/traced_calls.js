/** @import { Fn, Profile } from "./profile.js" */
/** @import { Picture, Span } from "./types.js" */

const LIBRARIES = ["std_direct", "std_internal", "system"];

/**
 * The profile's function for each name of a picture, where it has one.
 * @param {Profile} profile
 * @param {Picture} picture
 */
export function functionsOfNames(profile, { names, definitions }) {
  return names.map((name, index) => profile.find({ name, ...definitions?.[index] }));
}

/**
 * A thread's calls without those that a library makes inside itself. What it calls back moves up in their place.
 * @param {Span[]} calls
 * @param {(Fn | null)[]} functions by name
 * @returns {Span[]}
 */
export function withoutInternals(calls, functions) {
  /** @type {{level: number, isLibrary: boolean}[]} The latest call of each depth, and the level that shows it. */
  const open = [];
  return calls
    .toSorted((a, b) => a[0] - b[0] || a[2] - b[2])
    .flatMap(([begin, end, depth, name, count]) => {
      const caller = open[depth - 1] ?? { level: depth - 1, isLibrary: false };
      const isLibrary = LIBRARIES.includes(functions[name]?.category ?? "user");
      const isInternal = isLibrary && caller.isLibrary;
      open[depth] = { level: caller.level + (isInternal ? 0 : 1), isLibrary };
      return isInternal ? [] : [[begin, end, open[depth].level, name, count]];
    });
}
