/** @import { Edge, Fn, Profile } from "../../data/profile.js" */
/** @import { Column } from "../../widgets/table.js" */
import { html } from "../../dom.js";
import { bytes, count, duration, percent, plural, quantity } from "../../format.js";
import { callCount, functionLink, heapColumn, shareWithError, unsampled } from "../../widgets/figures.js";
import { badge, factList, muted, note, section, stat } from "../../widgets/layout.js";
import { numberColumn, table, textColumn } from "../../widgets/table.js";
import { heapLineTable } from "../heap.js";
import { systemCallTable } from "../system_calls.js";

/**
 * @param {Profile} profile
 * @param {Fn} fn
 */
function figures(profile, fn) {
  const own = profile.breakdown(true).rows[fn.id];
  const folded = profile.breakdown(false).rows[fn.id];
  const [allocations, allocated] = fn.heap;
  const selfSamples = own.selfSamples > 0;
  const ofCall = profile.weightOfCall(fn);
  const perCall = ofCall !== null && `${profile.amount(ofCall)} each`;
  return html(
    "div",
    "stats",
    fn.samples > 0
      ? [
          stat("Total", profile.amount(fn.total), shareWithError(profile, fn.total)),
          stat(
            "Self",
            selfSamples ? profile.amount(own.self) : muted("no samples"),
            selfSamples && shareWithError(profile, own.self),
            folded.selfSamples > own.selfSamples && `${profile.amount(folded.self)} with internals`,
          ),
        ]
      : stat("Total", unsampled(profile)),
    stat("Calls", fn.calls === null ? muted("not counted") : quantity(fn.calls), perCall || null),
    fn.wait > 0 && stat("Waiting", duration(fn.wait), "with callees"),
    allocations > 0 && stat("Allocations", quantity(allocations), `${bytes(allocated)} with callees`),
  );
}

/**
 * @param {Profile} profile
 * @param {Fn} fn
 * @param {"callers" | "callees"} side
 */
function neighbours(profile, fn, side) {
  const edges = profile.neighbours(fn, side);
  const [title, other] = side === "callers" ? ["Callers", "caller"] : ["Callees", "callee"];
  if (edges.length === 0)
    return section(title, side === "callers" ? "None: stacks start here" : "None were seen");

  /** @type {(heading: string, hint: string, whole: (edge: Edge) => number) => Column<Edge> | false} */
  const shareColumn = (heading, hint, whole) =>
    profile.sampled &&
    numberColumn(
      heading,
      (edge) => (edge.samples > 0 ? Math.min(edge.total / whole(edge), 1) : null),
      percent,
      { width: 62, hint },
    );
  /** @type {(Column<Edge> | false)[]} */
  const columns = [
    textColumn("Function", (edge) => edge.fn.name, {
      cell: (edge) => (edge.fn === fn ? muted("itself") : html("div", "one-line", functionLink(edge.fn))),
    }),
    profile.counted &&
      numberColumn("Calls", (edge) => edge.calls, count, {
        cell: (edge) => callCount(edge.calls),
        width: 78,
      }),
    profile.sampled &&
      numberColumn(profile.facts.event_is_time ? "Time" : "Events", (edge) => edge.total, String, {
        cell: (edge) =>
          edge.samples > 0
            ? profile.amount(edge.total)
            : html("span", { class: "muted", title: "Below resolution" }, "·"),
        width: 62,
      }),
    edges.some((edge) => edge.heap[0] > 0) &&
      heapColumn(profile.heapFigures[0], (edge) => edge.heap, "minor"),
    shareColumn("Of this", "These calls as a share of the chosen function's total", () => fn.total),
    shareColumn(`Of ${other}`, `These calls as a share of the ${other}'s total`, (edge) => edge.fn.total),
  ];
  const sole = side === "callers" && edges.filter((edge) => edge.fn !== fn).length === 1;
  return section(title, sole && badge("sole caller"), table(title, columns, edges, { limit: 6 }));
}

/**
 * @param {Profile} profile
 * @param {Fn} fn
 */
function systemCalls({ facts }, fn) {
  const title = "System calls";
  if (!facts.syscalls) return section(title, "Not traced");
  const calls = facts.syscalls.by_function.filter((call) => call.function === fn.id);
  if (calls.length > 0) return section(title, null, systemCallTable(title, calls));
  return section(title, fn.category === "user" ? "None" : "Charged to your function that called it");
}

/**
 * @param {Profile} profile
 * @param {Fn} fn
 */
function heapLines(profile, fn) {
  const lines = profile.facts.heap?.lines.filter((line) => line.function === fn.id) ?? [];
  const keys = profile.heapFigures
    .map(({ key }) => key)
    .filter((key) => lines.some(({ heap }) => heap[key] > 0));
  const title = "Heap, by line";
  return (
    keys.length > 0 && section(title, null, heapLineTable(profile, title, lines, keys.slice(0, 3), false))
  );
}

/** @param {Fn} fn */
function tracedCalls({ traced }) {
  if (!traced) return null;
  const [calls, min, median, p99, max] = traced;
  const resolved = (/** @type {number} */ ns) => (ns < 1 ? muted("unresolved") : duration(ns));
  const facts = factList([
    ["Fastest", resolved(min)],
    ["Median", resolved(median)],
    ["99th percentile", resolved(p99)],
    ["Slowest", resolved(max)],
  ]);
  facts.classList.add("across");
  const caveat = note(
    `Elapsed time of ${plural(calls, "call")} in the instrumented build, less the hooks' own cost.`,
  );
  return section("One call", badge("from the traced run"), facts, caveat);
}

/**
 * @param {Profile} profile
 * @param {Fn} fn
 */
export function costPane(profile, fn) {
  return [
    figures(profile, fn),
    neighbours(profile, fn, "callers"),
    neighbours(profile, fn, "callees"),
    heapLines(profile, fn),
    systemCalls(profile, fn),
    tracedCalls(fn),
  ];
}
