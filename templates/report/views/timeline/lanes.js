// The lanes of the timeline: each draws itself, and says what lies under the pointer.

/** @import { Fn } from "../../data/profile.js" */
/** @import { Counter, CounterPoint, FrameInterval, Span, Thread, ThreadPicture, Trace } from "../../data/types.js" */
/** @import { Tip } from "../../widgets/tooltip.js" */
import { withoutInternals } from "../../data/traced_calls.js";
import { count, counterFormat, duration, plural } from "../../format.js";
import { fitName, withRank } from "../../names.js";
import { colour, tintFor } from "../../theme.js";
import { styledName } from "../../widgets/figures.js";
import { drawLabel } from "../../widgets/surface.js";

/**
 * @typedef {{from: number, to: number, x: (time: number) => number}} Window The time in sight.
 * @typedef {{tip: Tip, call?: number}} Hit `call` is the index of a function's name.
 *
 * @typedef {object} Lane
 * @property {number} height
 * @property {boolean} [pinned] it stays under the ruler while the others scroll
 * @property {(pen: CanvasRenderingContext2D, window: Window) => void} paint with 0 at the lane's top
 * @property {(time: number, slack: number, y: number) => Hit | undefined} [hit]
 */

const ROW = 18;
const GRAPH = 40;

/**
 * @param {string} name
 * @param {string} detail
 * @returns {Lane}
 */
function titleLane(name, detail) {
  return {
    height: 28,
    paint: (pen) => {
      const { font } = pen;
      pen.font = `600 ${font}`;
      pen.fillStyle = colour("ink");
      pen.fillText(name, 0, 18);
      const { width } = pen.measureText(name);
      pen.font = font;
      pen.fillStyle = colour("muted");
      pen.fillText(detail, width + 10, 18);
    },
  };
}

/**
 * The left edge and the width of an interval, cut to the window and never invisible.
 * @param {Window} window
 * @param {number} begin
 * @param {number} end
 */
function extent({ from, to, x }, begin, end) {
  const left = Math.min(Math.round(x(Math.max(begin, from))), x(to) - 2);
  const width = Math.round(x(Math.min(end, to))) - left;
  return { left, width: width > 3 ? width - 1 : Math.max(width, 1) };
}

/**
 * @param {Span[]} spans
 * @param {string[]} names
 * @param {{kind: "call" | "zone" | "mark" | "state", row: number, fill: (name: string, index: number) => string}} look
 * @returns {Lane[]}
 */
function spanLanes(spans, names, { kind, row, fill }) {
  if (spans.length === 0) return [];
  const levels = spans.reduce((deepest, span) => Math.max(deepest, span[2]), 0) + 1;
  /** @type {Lane} */
  const lane = {
    height: levels * row + 2,
    paint: (pen, window) => {
      for (const [begin, end, depth, name, merged] of spans) {
        if (end < window.from || begin > window.to) continue;
        const { left, width } = extent(window, begin, end);
        pen.fillStyle = fill(names[name], name);
        pen.globalAlpha = merged > 1 && kind !== "state" ? 0.6 : 1;
        pen.fillRect(left, depth * row, row < ROW ? width + 1 : width, row - 1);
        pen.globalAlpha = 1;
        if (width < 34 || row < ROW) continue;
        pen.fillStyle = colour("ink");
        const times = merged > 1 ? `${count(merged)} × ` : "";
        const label = (/** @type {number} */ room) =>
          room > times.length + 4
            ? times + fitName(names[name], room - times.length)
            : fitName(names[name], room);
        drawLabel(pen, label, { x: left + 4, y: (depth + 0.5) * row, width: width - 7 });
      }
    },
    hit: (time, slack, y) => {
      const near = spans.filter(
        (span) => span[2] === Math.floor(y / row) && time >= span[0] - slack && time <= span[1] + slack,
      );
      const span = near.find(([begin, end]) => time >= begin && time <= end) ?? near[0];
      if (!span) return undefined;
      const [begin, end, , name, merged] = span;
      /** @type {Tip["facts"]} */
      const facts = [
        ["At", duration(begin, 1)],
        end > begin && ["For", duration(end - begin)],
        merged > 1 && ["Merged", `${plural(merged, kind)}, mostly this one`],
      ];
      const isCall = kind === "call";
      return {
        tip: { title: isCall ? styledName(names[name]) : names[name], facts },
        call: isCall ? name : undefined,
      };
    },
  };
  return [lane];
}

/**
 * @param {Thread} thread
 * @param {ThreadPicture} picture
 * @param {string[]} names
 * @param {(Fn | null)[]} functions by name
 */
function threadLanes(thread, { states, zones, marks, calls }, names, functions) {
  /** @type {Span[]} */
  const life = [[thread.begin_ns, thread.end_ns, 0, 0, 1]];
  return [
    titleLane(
      withRank(thread.name || "thread", thread.rank),
      `${thread.tid}${thread.events === 0 ? "  ·  no instrumented code" : ""}`,
    ),
    ...(states.length > 0
      ? spanLanes(states, names, { kind: "state", row: 7, fill: (state) => colour(state) })
      : spanLanes(life, ["alive"], { kind: "state", row: 7, fill: () => colour("neutral") })),
    ...spanLanes(marks, names, { kind: "mark", row: 11, fill: () => colour("ink") }),
    ...spanLanes(zones, names, { kind: "zone", row: ROW, fill: (name) => tintFor("zone", name) }),
    ...spanLanes(calls, names, {
      kind: "call",
      row: ROW,
      fill: (name, index) => tintFor(functions[index]?.category ?? "user", name),
    }),
  ];
}

/**
 * One bar for each frame, as high as it was long.
 * @param {string} kind
 * @param {FrameInterval[]} intervals
 * @param {number | null} median
 * @returns {Lane}
 */
function frameLane(kind, intervals, median) {
  const slowest = intervals.reduce((most, interval) => Math.max(most, interval[2]), 1);
  return {
    height: GRAPH,
    paint: (pen, window) => {
      for (const [begin, end, longest] of intervals) {
        if (end < window.from || begin > window.to) continue;
        const { left, width } = extent(window, begin, end);
        const height = Math.max(1, (longest / slowest) * GRAPH);
        pen.fillStyle = colour(median !== null && longest > 2 * median ? "more" : "std_direct");
        pen.fillRect(left, GRAPH - height, width, height);
      }
    },
    hit: (time) => {
      const found = intervals.find(([begin, end]) => time >= begin && time <= end);
      if (!found) return undefined;
      const [begin, , longest, frames] = found;
      const length = frames > 1 ? `Longest of ${count(frames)}` : "Length";
      return {
        tip: {
          title: kind,
          facts: [
            ["At", duration(begin, 1)],
            [length, duration(longest)],
          ],
        },
      };
    },
  };
}

/**
 * @param {Counter} counter
 * @param {CounterPoint[]} points
 * @param {number} end of the trace
 * @returns {Lane}
 */
function counterLane(counter, points, end) {
  const format = counterFormat(counter);
  const low = counter.min ?? 0;
  const high = counter.max ?? 0;
  const y = (/** @type {number} */ value) => 1 + (GRAPH - 2) * (1 - (value - low) / (high - low || 1));
  return {
    height: GRAPH,
    paint: (pen, window) => {
      const x = (/** @type {number} */ time) => window.x(Math.min(Math.max(time, window.from), window.to));
      pen.beginPath();
      points.forEach(([time, min, max, last], index) => {
        const until = points[index + 1]?.[0] ?? end;
        if (until < window.from || time > window.to) return;
        for (const value of time < window.from ? [last] : [min, max, last]) pen.lineTo(x(time), y(value));
        pen.lineTo(x(until), y(last));
      });
      pen.strokeStyle = colour("accent");
      pen.stroke();
      pen.lineTo(x(end), GRAPH);
      pen.lineTo(x(points[0]?.[0] ?? end), GRAPH);
      pen.fillStyle = colour("accent");
      pen.globalAlpha = 0.12;
      pen.fill();
      pen.globalAlpha = 1;
    },
    hit: (time) => {
      const found = points.findLast((point) => point[0] <= time);
      if (!found) return undefined;
      const [since, min, max, last] = found;
      /** @type {Tip["facts"]} */
      const facts = [
        ["Since", duration(since, 1)],
        ["Value", format(last)],
        min < max && ["Range", `${format(min)} to ${format(max)}`],
      ];
      return { tip: { title: counter.name, facts } };
    },
  };
}

/**
 * @param {Trace} trace
 * @param {(Fn | null)[]} functions by name
 * @param {boolean} withInternals
 * @returns {Lane[]} the pinned ones first
 */
export function lanesOf({ timeline, frames, counters, threads }, functions, withInternals) {
  const { picture } = timeline;
  const rankOf = (/** @type {ThreadPicture} */ { thread }) => threads[thread].rank ?? 0;
  return [
    ...picture.frames.flatMap(({ frame, intervals }, index) => {
      const { kind, p50_ns: median, max_ns: longest } = frames[frame];
      const detail = `frames  ·  median ${duration(median)}, longest ${duration(longest)}`;
      const lanes = [titleLane(kind, detail), frameLane(kind, intervals, median)];
      return lanes.map((lane) => ({ ...lane, pinned: index === 0 }));
    }),
    ...[...picture.threads]
      .sort((a, b) => rankOf(a) - rankOf(b))
      .flatMap((thread) => {
        const calls = withInternals ? thread.calls : withoutInternals(thread.calls, functions);
        return threadLanes(threads[thread.thread], { ...thread, calls }, picture.names, functions);
      }),
    ...picture.counters.flatMap(({ counter: index, points }) => {
      const counter = counters[index];
      const range = [counter.min, counter.max].map(counterFormat(counter)).join(" to ");
      return [
        titleLane(withRank(counter.name, counter.rank), `counter  ·  ${range}`),
        counterLane(counter, points, timeline.duration_ns),
      ];
    }),
  ];
}
