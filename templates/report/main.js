/** @import { Report } from "./data/report.js" */
import { doubtsAbout } from "./data/doubts.js";
import { loadReport } from "./data/report.js";
import { html, refill } from "./dom.js";
import { dateTime, plural, revision } from "./format.js";
import { adjust, currentSettings, currentView, go, linkTo, onRoute, setting } from "./route.js";
import { onThemeChange, otherTheme } from "./theme.js";
import { callTreeView } from "./views/call_tree.js";
import { comparisonView } from "./views/comparison.js";
import { detailsView } from "./views/details.js";
import { flameView } from "./views/flame.js";
import { functionsView } from "./views/functions.js";
import { heapView } from "./views/heap.js";
import { historyView } from "./views/history.js";
import { inspectorView } from "./views/inspector/inspector.js";
import { overviewView } from "./views/overview.js";
import { runsView } from "./views/runs.js";
import { systemCallsView } from "./views/system_calls.js";
import { timelineView } from "./views/timeline/timeline.js";
import { showSettings } from "./widgets/controls.js";
import { hideTip } from "./widgets/tooltip.js";

/**
 * A view is built when it is first shown. `update` is called whenever the route changes while it is in sight.
 * @typedef {{element: HTMLElement, update?: () => void}} View
 */

/** @type {{id: string, title: string, create: (report: Report) => View, inspects?: boolean}[]} */
const TABS = [
  { id: "overview", title: "Overview", create: overviewView },
  { id: "runs", title: "Runs", create: runsView },
  { id: "comparison", title: "Comparison", create: comparisonView },
  { id: "history", title: "History", create: historyView },
  { id: "flame", title: "Flame graph", create: flameView, inspects: true },
  { id: "functions", title: "Functions", create: functionsView, inspects: true },
  { id: "tree", title: "Call tree", create: callTreeView, inspects: true },
  { id: "heap", title: "Heap", create: heapView, inspects: true },
  { id: "timeline", title: "Timeline", create: timelineView },
  { id: "syscalls", title: "System calls", create: systemCallsView, inspects: true },
  { id: "details", title: "Details", create: detailsView },
];

/** @param {Report} report */
function masthead(report) {
  const { bench, profile } = report;
  const build = bench?.build ?? profile?.facts.build;
  const context = [
    build?.configuration,
    build?.compiler,
    build?.commit && revision(build),
    bench && dateTime(bench.time),
  ];
  const theme = html("button", { class: "quiet", onclick: () => adjust({ theme: otherTheme() }) });
  const nameTheme = () => refill(theme, otherTheme() === "dark" ? "Dark" : "Light");
  onThemeChange(nameTheme);
  const doubts = doubtsAbout(report).length;
  const toOverview = (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    location.hash = linkTo("overview");
  };
  return html(
    "div",
    "masthead",
    bench?.benchmark && html("a", { href: "../../report.html" }, bench.benchmark),
    html("h1", {}, report.name),
    html("span", "context", context.filter(Boolean).join("  ·  ")),
    doubts > 0 &&
      html("a", { class: "badge warn", href: "#overview", onclick: toOverview }, plural(doubts, "warning")),
    nameTheme(),
  );
}

/** @param {KeyboardEvent} event */
function onGlobalKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { target, key } = event;
  if (target instanceof HTMLInputElement && target.type === "search" && (key !== "Escape" || target.value))
    return;
  if (key === "Escape") {
    hideTip();
    if (setting("fn")) go({ fn: null, wide: null });
  } else if (key === "/") {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (
      document.querySelector("main > :not([hidden]) [type=search]")
    )?.focus();
  } else if (/^\d$/.test(key)) {
    document.querySelectorAll("nav a")[(Number(key) + 9) % 10].dispatchEvent(new MouseEvent("click"));
  }
}

/** @param {Report} report */
function start(report) {
  const links = TABS.map(({ title }) => html("a", {}, title));
  const main = html("main");
  const inspector = inspectorView(report);
  /** @type {Map<string, View>} */
  const views = new Map();
  /** @type {Map<string, URLSearchParams>} A tab leads back to its view as it was left. */
  const lastSettings = new Map();
  const header = html("header", {}, masthead(report), html("nav", { "aria-label": "Views" }, links));
  document.body.prepend(html("div", "app", header, main, inspector.element));

  // A page that `cppbench diff` wrote opens on its comparison.
  const home = report.diff && !report.bench ? "comparison" : "overview";
  const show = () => {
    const current = TABS.find(({ id }) => id === (currentView() || home)) ?? TABS[0];
    lastSettings.set(current.id, currentSettings());
    // The chosen function goes along to the views that inspect one, and so does having closed it.
    const chosen = setting("fn") || current.inspects ? { fn: setting("fn") } : undefined;
    TABS.forEach((tab, index) => {
      links[index].href = linkTo(tab.id, tab.inspects ? chosen : { fn: null }, lastSettings.get(tab.id));
      links[index].ariaCurrent = tab === current ? "page" : null;
    });
    const view = views.get(current.id) ?? current.create(report);
    if (!views.has(current.id)) main.append(view.element);
    views.set(current.id, view);
    for (const other of views.values()) other.element.hidden = other !== view;
    inspector.update?.();
    view.update?.();
    showSettings();
    document.title = `${report.name} · ${current.title} · CppBench`;
  };
  onRoute(show);
  addEventListener("keydown", onGlobalKey);
  show();
}

loadReport().then(start);
