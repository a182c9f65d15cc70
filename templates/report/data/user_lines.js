// Which line of the user's source a function's time leads back to.

/** @import { Fn, Profile } from "./profile.js" */
/** @import { Report } from "./report.js" */
/** @import { Annotation } from "./types.js" */

/**
 * @typedef {{fn: Fn, line: number | null}} UserLine
 * @typedef {{line: number, through: string[], samples: number}} Route
 *   Samples of a line, with the inlined calls and then the real one that lead from it to them.
 */

/** An allocator can have thousands of calling contexts, and the light ones change nothing. */
const MOST_CONTEXTS = 200;
/** A call in which no sample fell, such as a sleep, still leads there. */
const LEAST_SAMPLES = 0.01;

/**
 * Whether the page holds the function's code, and that is the user's to edit.
 * @param {Report["annotations"]} annotations
 * @param {Fn} fn
 */
export function isUsersOwn(annotations, { category, id }) {
  return category === "user" && annotations[id]?.in_library === false;
}

/** @param {Annotation | undefined} annotation */
export function ownLinesOf(annotation) {
  const first = annotation?.sources[0];
  return first && first.file === annotation.file && first.lines.some(({ text }) => text !== null)
    ? first.lines
    : [];
}

/**
 * The function that an instruction came from, then each that it was inlined into.
 * @param {Annotation} annotation
 * @param {number} context
 */
export function inlineChain({ contexts }, context) {
  const chain = [];
  for (let at = /** @type {number | null} */ (context); at !== null; at = contexts[at].parent) {
    chain.push(contexts[at].function);
  }
  return chain;
}

/**
 * @param {Annotation} annotation
 * @returns {Route[]}
 */
function routesOf(annotation) {
  return annotation.instructions.flatMap(({ own_line: line, context, samples, callees = [] }) => {
    if (line === null || samples + callees.length === 0) return [];
    const chain = inlineChain(annotation, context);
    const through = chain.slice(0, chain.indexOf(annotation.function)).reverse();
    const calls = callees.map((callee) => ({
      line,
      through: [...through, callee.function],
      samples: callee.samples || LEAST_SAMPLES,
    }));
    return samples > 0 ? [{ line, through, samples }, ...calls] : calls;
  });
}

/**
 * The routes that follow a chain of calls furthest. An empty chain stands for the function's own code.
 * @param {Route[]} routes
 * @param {string[]} chain
 */
function routesAlong(routes, chain) {
  if (chain.length === 0) return routes.filter(({ through }) => through.length === 0);
  /** @type {Route[]} */
  let furthest = [];
  let remaining = routes;
  for (const [depth, name] of chain.entries()) {
    remaining = remaining.filter(({ through }) => through[depth] === name);
    if (remaining.length > 0) furthest = remaining;
  }
  return furthest;
}

/**
 * The line of the user's source that spends most in a function: in its own code if that is the user's, or else
 * by leading to it. A context's time is split among the lines that make the same calls, by their samples.
 * @param {Report["annotations"]} annotations
 * @param {Profile} profile
 * @param {Fn} fn
 * @returns {UserLine | null} null if the page holds the source of none of its callers
 */
export function userLineOf(annotations, profile, fn) {
  const uses = profile.breakdown(true).contexts.filter((context) => context.fn === fn);
  uses.sort((a, b) => b.total + b.wait - a.total - a.wait);
  /** @type {Map<Fn, Route[]>} */
  const routesByCaller = new Map();
  /** @type {Map<string, UserLine & {weight: number}>} */
  const lines = new Map();
  for (const { path, total, wait } of uses.slice(0, MOST_CONTEXTS)) {
    const stack = path.flatMap((context) => context.fn ?? []);
    const caller = stack.findLast(
      (frame) => isUsersOwn(annotations, frame) && ownLinesOf(annotations[frame.id]).length > 0,
    );
    const annotation = caller && annotations[caller.id];
    if (!caller || !annotation) continue;
    const known = routesByCaller.get(caller) ?? routesOf(annotation);
    routesByCaller.set(caller, known);
    const routes = routesAlong(
      known,
      stack.slice(stack.indexOf(caller) + 1).map(({ name }) => name),
    );
    const sum = routes.reduce((all, { samples }) => all + samples, 0);
    for (const { line, samples } of routes.length > 0 ? routes : [{ line: null, samples: 1 }]) {
      const key = `${caller.id}:${line}`;
      const weight = (lines.get(key)?.weight ?? 0) + ((total + wait) * samples) / (sum || 1);
      lines.set(key, { fn: caller, line, weight });
    }
  }
  return [...lines.values()].sort((a, b) => b.weight - a.weight)[0] ?? null;
}
