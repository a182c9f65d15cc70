/** @import { Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Heap, HeapLine } from "../data/types.js" */
/** @import { Column } from "../widgets/table.js" */
import { heapAmounts } from "../data/heap.js";
import { html } from "../dom.js";
import { bytes, percent, quantity, shortPlace } from "../format.js";
import { linkTo } from "../route.js";
import { functionLink, heapColumn } from "../widgets/figures.js";
import { absent, note, scrollingPage, section, stat } from "../widgets/layout.js";
import { table, textColumn } from "../widgets/table.js";
import { liveMemorySection, sizesChart } from "./heap_charts.js";
import { absentView, whyNoPass } from "./reasons.js";

/**
 * @param {Profile} profile
 * @param {string} label
 * @param {HeapLine[]} lines
 * @param {string[]} keys of the figures to show; the first one orders the rows
 * @param {boolean} [withFunction]
 */
export function heapLineTable(profile, label, lines, keys, withFunction = true) {
  const figures = keys.flatMap((key) => profile.heapFigures.filter((figure) => figure.key === key));
  const fn = (/** @type {HeapLine} */ line) => profile.functions[line.function];
  const place = (/** @type {HeapLine} */ line) =>
    shortPlace({ file: line.file ?? "", line: line.line, module: fn(line).module });
  /** @type {(Column<HeapLine> | false)[]} */
  const columns = [
    ...figures.map((figure, index) =>
      heapColumn(figure, (/** @type {HeapLine} */ line) => heapAmounts(line.heap), index > 0 ? "minor" : ""),
    ),
    withFunction &&
      textColumn("Function", (line) => fn(line).name, {
        cell: (line) => functionLink(fn(line), { line: line.file === fn(line).file ? line.line : null }),
      }),
    textColumn("Line", place, withFunction ? { width: 190, style: "muted minor" } : {}),
  ];
  const sorted = lines.toSorted((a, b) => b.heap[figures[0].key] - a.heap[figures[0].key]);
  return table(label, columns, sorted, { limit: 10 });
}

/**
 * @param {Heap} heap
 * @param {string} scope
 */
function totals(heap, scope) {
  const resident = heap.in_regions ? null : heap.resident_peak_bytes;
  const rest = (resident ?? 0) - heap.peak_bytes - heap.mapped_bytes;
  return html(
    "div",
    "stats lead",
    stat(
      `Allocations ${scope}`,
      quantity(heap.allocations),
      `of ${bytes(heap.allocated_bytes)}`,
      heap.short_lived > 0 && `${percent(heap.short_lived / heap.allocations)} short-lived`,
    ),
    stat("Peak of the heap", bytes(heap.peak_bytes)),
    heap.mapped_bytes > 0 && stat("Peak from mmap", bytes(heap.mapped_bytes)),
    resident !== null &&
      stat(
        "Peak of resident memory",
        bytes(resident),
        rest >= 0
          ? `${bytes(rest)} more: code, stacks and overhead`
          : `${bytes(-rest)} less: untouched, or not held at once`,
      ),
    stat("Leaked", bytes(heap.leaked_bytes)),
  );
}

/** @param {Report} report */
export function heapView(report) {
  const { profile } = report;
  const heap = profile?.facts.heap;
  if (!profile || !heap) return absentView("No allocations were counted", whyNoPass(report, "heap"));

  /** @type {(title: string, keys: (keyof HeapLine["heap"])[]) => HTMLElement | false} */
  const part = (title, keys) => {
    const lines = heap.lines.filter((line) => line.heap[keys[0]] > 0);
    const flame = html("a", { href: linkTo("flame", { metric: keys[0] }) }, "Flame graph");
    return lines.length > 0 && section(title, flame, heapLineTable(profile, title, lines, keys));
  };
  const inRegions = heap.in_regions ? "in the regions" : "in a run";
  const scope = profile.facts.per_iteration ? "in an iteration" : inRegions;
  const element = scrollingPage(
    totals(heap, scope),
    liveMemorySection(heap, "In the heap pass's run"),
    part("Top allocators", ["allocations", "allocated_bytes", "short_lived"]) ||
      section("Top allocators", null, absent("None", `Nothing was allocated ${scope}.`)),
    part("Holders of the peak", ["peak_bytes"]),
    part("Leaks", ["leaked_bytes"]),
    part("Holders of mapped memory", ["mapped_bytes"]),
    heap.sizes.length > 0 &&
      html(
        "div",
        "pair",
        section("Sizes", "Share of the allocations", sizesChart(heap, "allocations")),
        section("Bytes by size", "Share of the bytes", sizesChart(heap, "allocated_bytes")),
      ),
    note(
      "Counts are exact, and bytes are as asked for. What a library allocates belongs to the nearest of your functions on the stack.",
    ),
  );
  return { element };
}
