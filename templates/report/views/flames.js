// What the flame graphs show: weights, colours and tips.

/** @import { Context } from "../data/contexts.js" */
/** @import { HeapFigure } from "../data/heap.js" */
/** @import { Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Child } from "../dom.js" */
/** @import { Changes } from "../route.js" */
/** @import { Flame } from "../widgets/flame_graph.js" */
import { contextAddress, differential } from "../data/contexts.js";
import { NO_HEAP } from "../data/heap.js";
import { change, duration, percent, quantity, shortPlace, signed } from "../format.js";
import { linkTo } from "../route.js";
import { colour, tintFor } from "../theme.js";
import { showsInternals } from "../widgets/controls.js";
import { CATEGORY_NAMES, shareWithError, styledName } from "../widgets/figures.js";
import { FlameGraph } from "../widgets/flame_graph.js";
import { legend } from "../widgets/layout.js";

/** Standard errors. Three, because a graph holds many frames. */
const SIGNIFICANT = 3;

/** @param {Profile} profile */
export function categoryLegend(profile) {
  const used = new Set();
  for (const context of profile.breakdown(showsInternals()).contexts) {
    if (context.fn && (context.samples + context.wait > 0 || context.heap !== NO_HEAP))
      used.add(context.category);
  }
  return legend(Object.entries(CATEGORY_NAMES).filter(([category]) => used.has(category)));
}

/**
 * @param {Profile} profile
 * @param {Context} root
 * @param {boolean} waiting
 * @returns {Flame}
 */
export function weightFlame(profile, root, waiting) {
  /** @type {(context: Context) => [string, Child[]][]} */
  const weights = ({ total, self, selfSamples, wait, selfWait }) => {
    /** @type {[string, Child[]][]} */
    const facts = waiting
      ? [["Waiting", [`${duration(wait)}  ·  ${percent(wait / root.wait)}`]]]
      : [["Total", [`${profile.amount(total)}  ·  `, ...shareWithError(profile, total)]]];
    if (waiting && selfWait > 0) facts.push(["In itself", [duration(selfWait)]]);
    if (!waiting && selfSamples > 0)
      facts.push(["Self", [`${profile.amount(self)}  ·  `, ...shareWithError(profile, self)]]);
    return facts;
  };
  return {
    zoom: root,
    rootName: waiting
      ? `All waiting: ${duration(root.wait)}`
      : `All ${profile.weightName}: ${profile.amount(root.total)}`,
    weigh: waiting ? (context) => context.wait : (context) => context.total,
    fill: ({ category, fn }) => tintFor(category, fn?.name ?? ""),
    describe: (context) => ({
      title: context.fn ? styledName(context.fn.name) : "The whole profile",
      facts: [
        ...weights(context),
        context.calls !== null && ["Calls", quantity(context.calls)],
        context.fn && [CATEGORY_NAMES[context.category], shortPlace(context.fn)],
      ],
    }),
  };
}

/**
 * @param {Profile} profile
 * @param {Context} root
 * @param {HeapFigure} figure
 * @returns {Flame}
 */
export function heapFlame(profile, root, figure) {
  const { index, title, format } = figure;
  /** @type {(context: Context, shown: HeapFigure) => [string, string]} */
  const fact = ({ heap }, shown) => [
    shown.title,
    `${shown.format(heap[shown.index])}  ·  ${percent(heap[shown.index] / root.heap[shown.index])}`,
  ];
  return {
    zoom: root,
    rootName: `${title}: ${format(root.heap[index])}`,
    weigh: (context) => context.heap[index],
    fill: ({ category, fn }) => tintFor(category, fn?.name ?? ""),
    describe: (context) => ({
      title: context.fn ? styledName(context.fn.name) : "The whole profile",
      facts: [
        fact(context, figure),
        context.selfHeap[index] > 0 && ["In itself", format(context.selfHeap[index])],
        ...profile.heapFigures
          .filter((other) => other !== figure && context.heap[other.index] > 0)
          .map((other) => fact(context, other)),
        context.calls !== null && ["Calls", quantity(context.calls)],
        context.fn && [CATEGORY_NAMES[context.category], shortPlace(context.fn)],
      ],
    }),
  };
}

/**
 * The candidate's tree joined with the baseline's, if both have samples of one event.
 * @param {Report} report
 * @param {boolean} withInternals
 */
export function differenceTree({ profile, baseline, counterparts, diff }, withInternals) {
  if (!profile?.sampled || !baseline?.sampled || profile.weightName !== baseline.weightName) return null;
  // The candidate may have been profiled again since the diff scaled the baseline to it.
  const scale = diff?.after.total ? (diff.before_scale * profile.total) / diff.after.total : 1;
  // A function that only the baseline has gets an id after the candidate's.
  const paired = baseline.functions.map(
    (fn) => profile.functions[counterparts[fn.id] ?? -1] ?? { ...fn, id: profile.functions.length + fn.id },
  );
  const [after, before] = [profile, baseline].map((side) => side.breakdown(withInternals).root);
  return differential(after, before, (fn) => paired[fn.id], scale);
}

export function differenceLegend() {
  return legend([
    ["more", "More than the baseline"],
    ["less", "Less"],
    ["unchanged", "Within the sampling noise"],
  ]);
}

/**
 * How far a context's total has moved; 0 if sampling alone could have done that.
 * @param {Context} root
 * @param {Context} context
 */
function significantChange(root, { total, samples, before }) {
  if (!before || !root.before) return 0;
  const afterWeight = root.total / root.samples;
  const beforeWeight = root.before.total / root.before.samples;
  const noise = Math.sqrt(afterWeight ** 2 * (samples + 1) + beforeWeight ** 2 * (before.samples + 1));
  return Math.abs(total - before.total) > SIGNIFICANT * noise ? total - before.total : 0;
}

/**
 * @param {Profile} profile
 * @param {Context} root
 * @param {boolean} baselineWidths
 * @returns {Flame}
 */
export function differenceFlame(profile, root, baselineWidths) {
  const amount = (/** @type {number} */ weight) => profile.amount(weight);
  return {
    zoom: root,
    rootName: `All ${profile.weightName}: ${amount(root.before?.total ?? 0)} before, ${amount(root.total)} now`,
    weigh: (context) => (baselineWidths ? (context.before?.total ?? 0) : context.total),
    fill: (context) => {
      const moved = significantChange(root, context);
      const part = Math.abs(moved) / Math.max(context.total, context.before?.total ?? 0);
      return moved === 0
        ? colour("neutral")
        : colour(moved > 0 ? "more" : "less", 0.3 + 0.7 * Math.sqrt(part));
    },
    describe: (context) => {
      const before = context.before?.total ?? 0;
      const noise = significantChange(root, context) === 0 ? ", within the noise" : "";
      const relative = before > 0 ? `  ·  ${change(context.total / before)}` : "";
      return {
        title: context.fn ? styledName(context.fn.name) : "The whole profile",
        facts: [
          ["Baseline", before > 0 ? amount(before) : "no samples"],
          ["Candidate", context.total > 0 ? amount(context.total) : "no samples"],
          ["Change", signed(context.total - before, amount) + relative + noise],
        ],
      };
    },
  };
}

/**
 * The settings that choosing a frame leads to.
 * @param {Context} context
 */
export function frameChoice(context) {
  return { zoom: contextAddress(context), fn: context.fn?.id ?? null };
}

/**
 * A small graph whose frames lead to the full view.
 * @param {Flame} flame
 * @param {Changes} settings of that view
 */
export function flamePreview(flame, settings) {
  const graph = new FlameGraph("Flame graph", (context) => {
    location.hash = linkTo("flame", { ...settings, ...frameChoice(context) });
  });
  graph.element.classList.add("preview");
  graph.show(flame);
  return graph.element;
}
