/** @import { Counter, FrameKind, Thread, Trace, Zone } from "../../data/types.js" */
/** @import { Column } from "../../widgets/table.js" */
import { html } from "../../dom.js";
import { count, counterFormat, duration, plural } from "../../format.js";
import { withRank } from "../../names.js";
import { styledName } from "../../widgets/figures.js";
import { badge, prose, section } from "../../widgets/layout.js";
import { numberColumn, table, textColumn } from "../../widgets/table.js";

/**
 * @template Row
 * @param {string} title
 * @param {string} macro that would give it rows
 * @param {(Column<Row> | false)[]} columns
 * @param {Row[]} rows
 */
function markedUp(title, macro, columns, rows) {
  if (rows.length === 0)
    return section(title, html("span", {}, prose(`None: the program reached no \`${macro}\``)));
  return section(title, "From the traced run", table(title, columns, rows, { limit: 12 }));
}

/** @param {Thread[]} threads */
function threadTable(threads) {
  const switched = threads.some((thread) => thread.running_ns !== null);
  /** @type {(Column<Thread> | false)[]} */
  const columns = [
    textColumn("Thread", (thread) => withRank(thread.name, thread.rank)),
    numberColumn("Id", (thread) => thread.tid, String, { style: "muted" }),
    numberColumn("Events", (thread) => thread.events, count),
    numberColumn("Alive", (thread) => thread.end_ns - thread.begin_ns, duration),
    switched && numberColumn("Running", (thread) => thread.running_ns, duration, { width: 80 }),
    switched &&
      numberColumn("Runnable", (thread) => thread.runnable_ns, duration, {
        width: 80,
        hint: "Waiting for a core",
      }),
    switched && numberColumn("Blocked", (thread) => thread.blocked_ns, duration, { width: 80 }),
  ];
  const aside = !switched && "No states: the kernel gave no context switches";
  return section("Threads", aside, table("Threads", columns, threads, { limit: 12 }));
}

/** @param {Zone[]} zones */
function zoneTable(zones) {
  const name = (/** @type {Zone} */ zone) => [
    zone.errors > 0 && badge(`${count(zone.errors)} unbalanced`, "warn"),
    html("span", { title: zone.name }, zone.name),
  ];
  /** @type {(Column<Zone> | false)[]} */
  const columns = [
    textColumn("Zone", (zone) => zone.name, { cell: name }),
    numberColumn("Calls", (zone) => zone.calls, count),
    numberColumn("Inclusive", (zone) => zone.inclusive_ns, duration),
    numberColumn("Exclusive", (zone) => zone.exclusive_ns, duration),
    numberColumn("Fastest", (zone) => zone.min_ns, duration),
    numberColumn("Median", (zone) => zone.median_ns, duration),
    numberColumn("p99", (zone) => zone.p99_ns, duration),
    numberColumn("Slowest", (zone) => zone.max_ns, duration),
    zones.some((zone) => zone.samples !== null) && numberColumn("Samples", (zone) => zone.samples, count),
  ];
  return markedUp("Zones", "CPPBENCH_ZONE", columns, zones);
}

/** @param {FrameKind[]} frames */
function frameTable(frames) {
  /** @type {Column<FrameKind>[]} */
  const columns = [
    textColumn("Kind", (frame) => frame.kind),
    numberColumn("Frames", (frame) => frame.intervals, count, { width: 72 }),
    numberColumn("p50", (frame) => frame.p50_ns, duration, { width: 80 }),
    numberColumn("p95", (frame) => frame.p95_ns, duration, { width: 80 }),
    numberColumn("p99", (frame) => frame.p99_ns, duration, { width: 80 }),
    numberColumn("Slowest", (frame) => frame.max_ns, duration, { width: 80 }),
  ];
  return markedUp("Frames", "CPPBENCH_FRAME", columns, frames);
}

/** @param {Counter[]} counters */
function counterTable(counters) {
  const name = (/** @type {Counter} */ counter) => [
    counter.decreases > 0 && badge(`fell ${plural(counter.decreases, "time")}`, "bad"),
    html("span", { title: counter.name }, withRank(counter.name, counter.rank)),
  ];
  /** @type {(title: string, key: "min" | "max" | "last") => Column<Counter>} */
  const valueColumn = (title, key) =>
    numberColumn(title, (counter) => counter[key], String, {
      cell: (counter) => counterFormat(counter)(counter[key]),
    });
  /** @type {Column<Counter>[]} */
  const columns = [
    textColumn("Counter", (counter) => counter.name, { cell: name }),
    numberColumn("Updates", (counter) => counter.updates, count),
    valueColumn("Lowest", "min"),
    valueColumn("Highest", "max"),
    valueColumn("Last", "last"),
  ];
  return markedUp("Counters", "CPPBENCH_COUNTER", columns, counters);
}

/** @param {Trace["timeline"]["left_out"]} leftOut */
function leftOutTable({ function_count: functionCount, calls, functions }) {
  if (functionCount === 0) return null;
  /** @type {Column<(typeof functions)[number]>[]} */
  const columns = [
    textColumn("Function", ({ name }) => name, { cell: ({ name }) => styledName(name) }),
    numberColumn("Calls", (fn) => fn.calls, count, { width: 120 }),
  ];
  const why = `${plural(calls, "call")} of ${plural(functionCount, "function")}. \`CPPBENCH_TIMELINE=full\` keeps them.`;
  return section(
    "Left out of the trace",
    html("span", {}, prose(why)),
    table("Left out", columns, functions, { limit: 5 }),
  );
}

/** @param {Trace} trace */
export function traceTables({ threads, zones, frames, counters, timeline }) {
  return [
    zoneTable(zones),
    html("div", "pair", frameTable(frames), counterTable(counters)),
    threadTable(threads),
    leftOutTable(timeline.left_out),
  ];
}
