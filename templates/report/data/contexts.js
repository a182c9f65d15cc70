/** @import { Fn } from "./profile.js" */
/** @import { PackedTree } from "./types.js" */
import { NO_HEAP, heapSum } from "./heap.js";

/** @typedef {"user" | "std_direct" | "std_internal" | "runtime" | "system" | "generated"} Category */

/** @type {Category[]} In the order of analysis::Category. */
export const CATEGORIES = ["user", "std_direct", "std_internal", "runtime", "system", "generated"];

/** A node of a call tree. Only the root has no function. */
export class Context {
  /**
   * @param {Context | null} parent
   * @param {Fn | null} fn
   * @param {Category} category
   */
  constructor(parent, fn, category) {
    this.parent = parent;
    this.fn = fn;
    this.category = category;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {number | null} */
    this.calls = null;
    this.self = this.selfSamples = this.selfWait = 0;
    this.total = this.samples = this.wait = 0;
    this.heap = this.selfHeap = NO_HEAP;
    /** @type {{total: number, samples: number} | null} The baseline's figures, in a differential tree. */
    this.before = null;
    /** @type {Context[] | (() => Context[])} A derived tree grows only where somebody looks. */
    this.growth = [];
  }

  get children() {
    if (typeof this.growth === "function") this.growth = this.growth();
    return this.growth;
  }

  /** The contexts from the root down to this one. */
  get path() {
    /** @type {Context[]} */
    const path = [this];
    for (let above = this.parent; above; above = above.parent) path.push(above);
    return path.reverse();
  }
}

/**
 * @param {PackedTree} packed depth first
 * @param {Fn[]} functions
 * @returns {Context[]} the root, then each context after its parent
 */
export function unpackTree(packed, functions) {
  const contexts = [new Context(null, null, "runtime")];
  const open = [contexts[0]];
  const [depths, ids, categories, calls, selfSamples, selfWeights, selfWaits, selfHeaps] = packed;
  for (let i = 0; i < depths.length; ++i) {
    const parent = open[depths[i]];
    const context = new Context(parent, functions[ids[i]], CATEGORIES[categories[i]]);
    context.calls = calls[i];
    context.samples = context.selfSamples = selfSamples[i];
    context.total = context.self = selfWeights[i];
    context.wait = context.selfWait = selfWaits[i];
    context.heap = context.selfHeap = selfHeaps[i] ?? NO_HEAP;
    parent.children.push(context);
    open[context.depth] = context;
    contexts.push(context);
  }
  for (let i = contexts.length - 1; i > 0; --i) {
    const { parent, samples, total, wait, heap } = contexts[i];
    if (!parent) continue;
    parent.samples += samples;
    parent.total += total;
    parent.wait += wait;
    parent.heap = heapSum(parent.heap, heap);
  }
  return contexts;
}

/**
 * The tree turned over: under the root are the functions, and under each its callers. A node has the self
 * figures and the calls of its topmost function, as far as they came through that chain of callers.
 * @param {Context[]} contexts
 */
export function bottomUp(contexts) {
  /** @typedef {{leaves: Context[], frames: Context[]}} Stacks Each has a leaf, and a first frame not yet shown. */

  /**
   * @param {Context} node
   * @param {Stacks} stacks
   */
  const fill = (node, { leaves, frames }) => {
    node.calls = node.fn ? 0 : null;
    for (const leaf of leaves) {
      node.total += leaf.self;
      node.samples += leaf.selfSamples;
      node.wait += leaf.selfWait;
      node.heap = heapSum(node.heap, leaf.selfHeap);
      node.calls = node.calls === null || leaf.calls === null ? null : node.calls + leaf.calls;
    }
    if (node.depth === 1)
      [node.self, node.selfSamples, node.selfWait, node.selfHeap] = [
        node.total,
        node.samples,
        node.wait,
        node.heap,
      ];
    node.growth = () => {
      /** @type {Map<Fn, Stacks>} */
      const byFunction = new Map();
      frames.forEach(({ fn, parent }, index) => {
        if (!fn || !parent) return;
        let group = byFunction.get(fn);
        if (!group) byFunction.set(fn, (group = { leaves: [], frames: [] }));
        group.leaves.push(leaves[index]);
        group.frames.push(parent);
      });
      return [...byFunction].map(([fn, group]) => fill(new Context(node, fn, fn.category), group));
    };
    return node;
  };
  const leaves = contexts.filter(
    ({ selfSamples, selfWait, selfHeap, calls }) =>
      selfSamples > 0 || selfWait > 0 || selfHeap !== NO_HEAP || calls,
  );
  return fill(new Context(null, null, "runtime"), { leaves, frames: leaves });
}

/**
 * The nodes of a tree that was turned over at which each stack first meets a wanted function.
 * @param {Context} invertedRoot
 * @param {Context[]} contexts that it was made from, each after its parent
 * @param {Set<Fn | null>} wanted
 */
export function findBottomUp(invertedRoot, contexts, wanted) {
  /** @type {Map<Context, Map<Fn | null, Context>>} */
  const callers = new Map();
  /** @type {(node: Context, fn: Fn | null) => Context | undefined} */
  const callerOf = (node, fn) => {
    if (!callers.has(node)) callers.set(node, new Map(node.children.map((child) => [child.fn, child])));
    return callers.get(node)?.get(fn);
  };
  /** @type {Set<Context | null>} */
  const underWanted = new Set();
  /** @type {Set<Context>} */
  const found = new Set();
  for (const context of contexts) {
    if (!wanted.has(context.fn) && !underWanted.has(context.parent)) continue;
    underWanted.add(context);
    let node = callerOf(invertedRoot, context.fn);
    for (let frame = context.parent; node && frame && !wanted.has(node.fn); frame = frame.parent)
      node = callerOf(node, frame.fn);
    if (node) found.add(node);
  }
  return found;
}

/**
 * The union of two trees, with the candidate's figures on each node and the baseline's in `before`.
 * @param {Context} candidateRoot
 * @param {Context} baselineRoot
 * @param {(fn: Fn) => Fn} counterpart gives the candidate's function for one of the baseline
 * @param {number} baselineScale
 */
export function differential(candidateRoot, baselineRoot, counterpart, baselineScale) {
  /** @typedef {{category: Category, after: Context | null, before: Context[]}} Pair */

  /**
   * @param {Context | null} parent
   * @param {Fn | null} fn
   * @param {Pair} pair
   * @returns {Context}
   */
  const join = (parent, fn, { category, after, before }) => {
    const node = new Context(parent, fn, category);
    if (after) [node.total, node.samples] = [after.total, after.samples];
    node.before = {
      total: before.reduce((sum, context) => sum + context.total * baselineScale, 0),
      samples: before.reduce((sum, context) => sum + context.samples, 0),
    };
    node.growth = () => {
      /** @type {Map<Fn | null, Pair>} */
      const pairs = new Map();
      for (const child of after?.children ?? []) {
        pairs.set(child.fn, { category: child.category, after: child, before: [] });
      }
      for (const child of before.flatMap((context) => context.children)) {
        const key = child.fn && counterpart(child.fn);
        if (!pairs.has(key)) pairs.set(key, { category: child.category, after: null, before: [] });
        pairs.get(key)?.before.push(child);
      }
      return [...pairs].map(([key, pair]) => join(node, key, pair));
    };
    return node;
  };
  return join(null, null, { category: "runtime", after: candidateRoot, before: [baselineRoot] });
}

/**
 * Names a context for a link.
 * @param {Context} context
 */
export function contextAddress(context) {
  return context.path.flatMap(({ fn }) => (fn ? [fn.id] : [])).join(".");
}

/**
 * The context that a link names, or the nearest one above it that this tree has.
 * @param {Context} root
 * @param {string} address
 */
export function contextAt(root, address) {
  let context = root;
  for (const id of address.split(".")) {
    context = context.children.find(({ fn }) => String(fn?.id) === id) ?? context;
  }
  return context;
}
