/** @import { Context } from "../data/contexts.js" */
/** @import { Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Flame } from "../widgets/flame_graph.js" */
import { contextAt } from "../data/contexts.js";
import { html, refill } from "../dom.js";
import { percent } from "../format.js";
import { nameMatcher } from "../names.js";
import { go, setting, whenChanged } from "../route.js";
import { colour } from "../theme.js";
import { internalsSwitch, searchBox, segmented, showsInternals } from "../widgets/controls.js";
import { FlameGraph } from "../widgets/flame_graph.js";
import {
  categoryLegend,
  differenceFlame,
  differenceLegend,
  differenceTree,
  frameChoice,
  heapFlame,
  weightFlame,
} from "./flames.js";
import { absentView, whyNoDifferential, whyNoPass } from "./reasons.js";

/** @param {Profile} profile */
function whyNoWaits({ facts, waited }) {
  return (
    !waited && (facts.has_waits ? "No thread was ever blocked." : "The recording has no context switches.")
  );
}

/**
 * By the weight that the route asks for or, if the profile lacks that, by the first that it has.
 * @param {Profile} profile
 * @param {Context} root
 */
function chosenFlame(profile, root) {
  const { sampled, waited, heapFigures } = profile;
  const figure = heapFigures.find(({ key }) => key === setting("metric"));
  if (figure || !(sampled || waited)) return heapFlame(profile, root, figure ?? heapFigures[0]);
  return weightFlame(profile, root, waited && (setting("metric") === "wait" || !sampled));
}

/**
 * Dims the frames that the search does not find, and says how much it found.
 * @param {Profile} profile
 * @param {Flame} flame
 * @returns {[Flame, string]}
 */
function searched(profile, flame) {
  if (!setting("q").trim()) return [flame, ""];
  const matches = nameMatcher(setting("q"));
  const found = profile.search(setting("q"));
  const [shown, whole] = [showsInternals(), true].map((withInternals) => {
    const breakdown = profile.breakdown(withInternals);
    return breakdown.weightThrough(found, flame.weigh) / flame.weigh(breakdown.root);
  });
  /** @type {Flame["fill"]} */
  const fill = (context) => (matches(context.fn?.name ?? "") ? colour("match") : colour("neutral", 0.55));
  // The baseline's widths are not in the candidate's own tree.
  if (Number.isNaN(whole)) return [{ ...flame, fill }, ""];
  const folded =
    percent(shown) === percent(whole)
      ? ""
      : `, ${shown > 0 ? percent(whole - shown) : "all"} in library internals`;
  return [{ ...flame, fill }, whole > 0 ? `${percent(whole)} matched${folded}` : "No frame matches"];
}

/** @param {Report} report */
export function flameView(report) {
  const { profile } = report;
  if (!profile || !(profile.sampled || profile.waited || profile.heapFigures.length > 0))
    return absentView("No flame graph", whyNoPass(report, "samples"));

  const comparable = profile.sampled && report.baseline?.sampled;
  const shapes = segmented(
    "Shape",
    "shape",
    [
      ["", "Top down"],
      ["up", "Bottom up"],
      ["difference", "Against baseline", !comparable && whyNoDifferential(report).replaceAll("`", "")],
    ],
    ["zoom"],
  );
  const metrics = segmented("Weight", "metric", [
    ["", profile.weightName, !profile.sampled && "Nothing was sampled."],
    ["wait", "Waiting", whyNoWaits(profile)],
    ...profile.heapFigures.map(({ key, title }) => /** @type {[string, string]} */ ([key, title])),
  ]);
  const widths = segmented("Widths", "widths", [
    ["", "Candidate's widths"],
    ["baseline", "Baseline's"],
  ]);
  const found = html("span", { class: "muted", role: "status" });
  const reset = html("button", { onclick: () => go({ zoom: null }) }, "Reset zoom");
  const footer = html("div", "footer");
  const graph = new FlameGraph("Flame graph", (context) => go(frameChoice(context)));
  const toolbar = html("div", "toolbar", shapes, metrics, widths, profile.hasInternals && internalsSwitch());
  toolbar.append(html("div", "end", reset, found, searchBox("Search")));

  /** @type {Flame} */
  let whole;
  const choose = whenChanged(["shape", "metric", "widths", "internals"], () => {
    const difference = setting("shape") === "difference" ? differenceTree(report, showsInternals()) : null;
    const breakdown = profile.breakdown(showsInternals());
    const root = setting("shape") === "up" ? breakdown.invertedRoot : breakdown.root;
    whole = difference
      ? differenceFlame(profile, difference, setting("widths") === "baseline")
      : chosenFlame(profile, root);
    metrics.hidden = difference !== null;
    widths.hidden = difference === null;
    const hint = html("span", "hint", "Click a frame to zoom and inspect it");
    refill(footer, difference ? differenceLegend() : categoryLegend(profile), hint);
  });
  const update = () => {
    choose();
    const [flame, summary] = searched(profile, whole);
    const zoom = contextAt(whole.zoom, setting("zoom")).path.findLast((context) => flame.weigh(context) > 0);
    graph.show({ ...flame, zoom: zoom ?? whole.zoom, chosen: Number(setting("fn") || -1) });
    found.textContent = summary;
    if (!zoom?.parent && document.activeElement === reset) graph.element.focus();
    reset.hidden = !zoom?.parent;
  };
  return { element: html("div", "pane", toolbar, graph.element, footer), update };
}
