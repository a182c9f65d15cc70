/** @import { Category, Context } from "./contexts.js" */
/** @import { HeapAmounts } from "./heap.js" */
/** @import { PackedDurations, PackedProfile, PackedTree, Trace } from "./types.js" */
import { baseName, duration, quantity } from "../format.js";
import { nameMatcher } from "../names.js";
import { CATEGORIES, bottomUp, unpackTree } from "./contexts.js";
import { HEAP_FIGURES, NO_HEAP, heapSum } from "./heap.js";

/**
 * @typedef {object} Fn
 * @property {number} id its index in profile.json
 * @property {string} name
 * @property {string} fullName
 * @property {string} file
 * @property {number} line
 * @property {string} module
 * @property {Category} category
 * @property {number | null} calls
 * @property {number} samples
 * @property {number} total
 * @property {number} wait
 * @property {PackedDurations | null} traced
 * @property {HeapAmounts} heap with callees
 *
 * @typedef {{fn: Fn, calls: number | null, samples: number, total: number, heap: HeapAmounts}} Edge
 *   `fn` is the other end.
 * @typedef {{fn: Fn, self: number, selfSamples: number, selfWait: number, samples: number, total: number,
 *   wait: number, calls: number | null, selfHeap: HeapAmounts}} FunctionRow
 */

/** A call tree, with library internals folded or not, and each function's self figures in it. */
class Breakdown {
  /** @type {Context | undefined} */
  #inverted;

  /**
   * @param {PackedTree} packed
   * @param {Fn[]} functions
   */
  constructor(packed, functions) {
    this.contexts = unpackTree(packed, functions);
    this.root = this.contexts[0];
    /** @type {FunctionRow[]} */
    this.rows = functions.map((fn) => {
      const { samples, total, wait, calls } = fn;
      return { fn, self: 0, selfSamples: 0, selfWait: 0, samples, total, wait, calls, selfHeap: NO_HEAP };
    });
    this.present = new Uint8Array(functions.length);
    for (const { fn, self, selfSamples, selfWait, selfHeap } of this.contexts) {
      if (!fn) continue;
      const row = this.rows[fn.id];
      row.self += self;
      row.selfSamples += selfSamples;
      row.selfWait += selfWait;
      row.selfHeap = heapSum(row.selfHeap, selfHeap);
      this.present[fn.id] = 1;
    }
  }

  get invertedRoot() {
    return (this.#inverted ??= bottomUp(this.contexts));
  }

  /**
   * The weight of the stacks that hold any of the functions, each stack once.
   * @param {Set<Fn | null>} functions
   * @param {(context: Context) => number} weigh
   */
  weightThrough(functions, weigh) {
    let weight = 0;
    let matchedDepth = Infinity;
    for (const context of this.contexts) {
      if (context.depth > matchedDepth) continue;
      matchedDepth = functions.has(context.fn) ? context.depth : Infinity;
      if (matchedDepth !== Infinity) weight += weigh(context);
    }
    return weight;
  }
}

export class Profile {
  #packed;
  /** @type {Map<PackedTree, Breakdown>} */
  #breakdowns = new Map();
  /** @type {Map<string, Fn[]> | undefined} */
  #byName;

  /** @param {PackedProfile} packed */
  constructor(packed) {
    this.#packed = packed;
    this.facts = packed.facts;
    this.total = packed.facts.total ?? 0;
    this.sampled = packed.facts.quality.samples > 0;
    this.weightName = packed.facts.event_is_time ? "CPU time" : (packed.facts.event ?? "events");
    this.unitOfWork = packed.facts.per_iteration ? "iteration" : "run";
    this.trace = packed.facts.timeline ? /** @type {Trace} */ (/** @type {unknown} */ (packed.facts)) : null;
    /** @type {Fn[]} */
    this.functions = packed.functions.map((row, id) => {
      const [name, fullName, file, line, module, kind, calls, samples, total, wait, traced, heap] = row;
      const category = CATEGORIES[kind];
      return {
        id,
        name,
        fullName: fullName ?? name,
        file,
        line,
        module,
        category,
        calls,
        samples,
        total,
        wait,
        traced,
        heap: heap ?? NO_HEAP,
      };
    });
    this.counted = this.functions.some((fn) => fn.calls !== null);
    this.waited = this.functions.some((fn) => fn.wait > 0);
    /** Those that are not zero throughout. */
    this.heapFigures = HEAP_FIGURES.filter(({ key }) => packed.facts.heap?.[key]);
  }

  get hasInternals() {
    return this.#packed.folded_tree !== null;
  }

  /** @param {boolean} withInternals */
  breakdown(withInternals) {
    const tree = (!withInternals && this.#packed.folded_tree) || this.#packed.tree;
    const breakdown = this.#breakdowns.get(tree) ?? new Breakdown(tree, this.functions);
    this.#breakdowns.set(tree, breakdown);
    return breakdown;
  }

  /**
   * Every function, less those that exist only inside folded library calls.
   * @param {boolean} withInternals
   */
  functionRows(withInternals) {
    const { rows, present } = this.breakdown(withInternals);
    if (withInternals || !this.hasInternals) return [...rows];
    const hasContext = new Set(this.#packed.tree[1]);
    return rows.filter(({ fn }) => present[fn.id] || !hasContext.has(fn.id));
  }

  /**
   * The functions whose names hold all the words of a query.
   * @param {string} query
   * @returns {Set<Fn | null>}
   */
  search(query) {
    const matches = nameMatcher(query);
    return new Set(this.functions.filter(({ name }) => matches(name)));
  }

  /**
   * Whether folding hides any of these functions, or some of their samples.
   * @param {Set<Fn | null>} functions
   */
  foldsAway(functions) {
    if (!this.hasInternals) return false;
    const [whole, folded] = [this.breakdown(true), this.breakdown(false)];
    const samples = (/** @type {Breakdown} */ tree) =>
      tree.weightThrough(functions, (context) => context.samples);
    return (
      samples(whole) > samples(folded) ||
      [...functions].some((fn) => fn && whole.present[fn.id] > folded.present[fn.id])
    );
  }

  /**
   * Heaviest first.
   * @param {Fn} fn
   * @param {"callers" | "callees"} side
   * @returns {Edge[]}
   */
  neighbours(fn, side) {
    const [near, far] = side === "callers" ? /** @type {const} */ ([1, 0]) : /** @type {const} */ ([0, 1]);
    return this.#packed.edges
      .filter((edge) => edge[near] === fn.id)
      .map((edge) => ({
        fn: this.functions[edge[far]],
        calls: edge[2],
        samples: edge[3],
        total: edge[4],
        heap: edge[5] ?? NO_HEAP,
      }))
      .sort((a, b) => b.total - a.total || (b.calls ?? 0) - (a.calls ?? 0));
  }

  /**
   * The one function of that name, if there is one. The file and the line tell namesakes apart.
   * @param {{name: string, file?: string, line?: number}} wanted
   */
  find({ name, file, line }) {
    this.#byName ??= Map.groupBy(this.functions, (fn) => fn.name);
    let found = this.#byName.get(name) ?? [];
    if (found.length > 1) found = found.filter((fn) => baseName(fn.file) === baseName(file ?? ""));
    if (found.length > 1) found = found.filter((fn) => fn.line === line);
    if (found.length > 1) found = found.filter((fn) => fn.file === file);
    return found.length === 1 ? found[0] : null;
  }

  /**
   * An amount of the profile's event, as text.
   * @param {number} weight
   */
  amount(weight) {
    return this.facts.event_is_time ? duration(weight) : quantity(weight);
  }

  /**
   * The weight of one call with its callees, where the passes can tell it.
   * @param {{calls: number | null, samples: number, total: number}} figures
   */
  weightOfCall({ calls, samples, total }) {
    return this.facts.same_work !== false && calls && samples > 0 ? total / calls : null;
  }

  /**
   * Half the width of a share's 95% interval, as analysis::sampling_error gives it.
   * @param {number} share
   */
  samplingError(share) {
    const { samples } = this.facts.quality;
    const centre = (Math.min(share, 1) * samples + 2) / (samples + 4);
    return 1.96 * Math.sqrt((centre * (1 - centre)) / (samples + 4));
  }
}
