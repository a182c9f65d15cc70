/** @import { Report } from "../../data/report.js" */
/** @import { Timeline } from "../../data/types.js" */
import { functionsOfNames } from "../../data/traced_calls.js";
import { html } from "../../dom.js";
import { duration, plural } from "../../format.js";
import { adjust, currentView, go, setting, whenChanged } from "../../route.js";
import { internalsSwitch, showsInternals } from "../../widgets/controls.js";
import { legend, scrollingPage, section } from "../../widgets/layout.js";
import { liveMemorySection } from "../heap_charts.js";
import { absentView, whyNoPass } from "../reasons.js";
import { lanesOf } from "./lanes.js";
import { traceTables } from "./tables.js";
import { Tracks } from "./tracks.js";

/** @param {Timeline} timeline */
function caption({ picture, files, partial, lost_events: lost, alignment, ranks = [] }) {
  const clockError = Math.max(0, ...ranks.map((rank) => rank.error_ns ?? Infinity));
  const sentences = [
    "Drag to pan; Ctrl and the wheel zoom. This is one run of the instrumented build, which is slower than the real one.",
    picture.resolution_ns > 0 &&
      `Fainter spans stand for several that are shorter than ${duration(picture.resolution_ns)}.`,
    picture.omitted_threads > 0 && `${plural(picture.omitted_threads, "more thread")} not drawn.`,
    partial && "The trace was cut short.",
    lost > 0 && `${plural(lost, "event")} lost.`,
    clockError > 0 &&
      clockError < Infinity &&
      `The hosts' clocks are aligned to within ${duration(clockError)}.`,
    alignment &&
      `An outside recording is aligned by ${plural(alignment.anchors, "anchor")}, within ${duration(alignment.largest_error_ns)}.`,
  ];
  const perfetto = files.includes("trace.pftrace") && [
    " For the trace at full resolution, open ",
    html("a", { href: "trace.pftrace", download: true }, "trace.pftrace"),
    ", which lies beside this page, in ",
    html("a", { href: "https://ui.perfetto.dev", target: "_blank", rel: "noreferrer" }, "Perfetto"),
    ".",
  ];
  return html("p", "note", sentences.filter(Boolean).join(" "), perfetto);
}

/** @param {Timeline} timeline */
function timelineLegend({ picture: { threads } }) {
  const has = (/** @type {"states" | "calls" | "zones" | "marks"} */ kind) =>
    threads.some((thread) => thread[kind].length > 0);
  return legend([
    has("calls") && ["user", "Your code"],
    has("calls") && ["std_direct", "Standard library"],
    has("calls") && ["std_internal", "Internals"],
    has("zones") && ["zone", "Zone"],
    has("marks") && ["mark", "Mark"],
    has("states") && ["running", "Running"],
    has("states") && ["runnable", "Runnable"],
    has("states") && ["blocked", "Blocked"],
  ]);
}

/** @param {Report} report */
export function timelineView(report) {
  const { profile } = report;
  if (!profile?.trace) return absentView("No timeline", whyNoPass(report, "timeline"));
  const { trace } = profile;

  const functions = functionsOfNames(profile, trace.timeline.picture);
  const tracks = new Tracks(trace.timeline.duration_ns, {
    onChoose: ({ call = -1 }) => {
      const fn = functions[call];
      if (fn) go({ fn: fn.id });
    },
    onSettled: () => {
      const [from, to] = [tracks.from, tracks.to].map((time) => (tracks.zoomed ? Math.round(time) : null));
      if (currentView() === "timeline") adjust({ from, to });
    },
  });
  /** @type {(text: string, title: string, factor: number) => HTMLElement} */
  const zoomButton = (text, title, factor) =>
    html("button", { "aria-label": title, onclick: () => tracks.zoom(factor) }, text);
  const zoom = html(
    "div",
    "segmented",
    zoomButton("−", "Zoom out", 2),
    zoomButton("+", "Zoom in", 0.5),
    zoomButton("All", "Show all", Infinity),
  );
  const element = scrollingPage(
    section(
      "Threads over time",
      [timelineLegend(trace.timeline), profile.hasInternals && internalsSwitch(), zoom],
      tracks.element,
      caption(trace.timeline),
    ),
    profile.facts.heap &&
      liveMemorySection(profile.facts.heap, "In the heap pass's run, which has a pace of its own"),
    traceTables(trace),
  );
  const fill = whenChanged(["internals"], () => tracks.setLanes(lanesOf(trace, functions, showsInternals())));
  const frame = whenChanged(["from", "to"], () => {
    const from = Number(setting("from")) || 0;
    tracks.show(from, (Number(setting("to")) || Infinity) - from);
  });
  const update = () => {
    fill();
    frame();
  };
  return { element, update };
}
