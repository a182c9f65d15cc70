/** @import { FunctionRow, Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Column, Order } from "../widgets/table.js" */
import { html } from "../dom.js";
import { plural, shortPlace } from "../format.js";
import { nameMatcher } from "../names.js";
import { adjust, go, setting, whenChanged } from "../route.js";
import { internalsSwitch, searchBox, showsInternals } from "../widgets/controls.js";
import { categoryMark, figureColumns, heapColumns, styledName } from "../widgets/figures.js";
import { asMinor, sortRows, textColumn } from "../widgets/table.js";
import { WindowedTable } from "../widgets/windowed_table.js";
import { absentView, whyNoPass } from "./reasons.js";

/**
 * The order that the route asks for.
 * @param {string} usual
 * @returns {Order}
 */
export function routeOrder(usual) {
  return { title: setting("sort") || usual, reversed: setting("reversed") !== "" };
}

/**
 * The title of the column that orders a table until the reader chooses one.
 * @param {Profile} profile
 * @param {string} ifSampled
 */
export function usualOrder({ sampled, counted }, ifSampled) {
  if (sampled) return ifSampled;
  return counted ? "Calls" : "Allocations";
}

/** @param {Order} order */
export function setRouteOrder({ title, reversed }) {
  adjust({ sort: title, reversed: reversed ? 1 : null });
}

/**
 * Ends a search's tally where it leaves out what is folded away.
 * @param {Profile} profile
 */
export function foldedMatches(profile) {
  const query = setting("q").trim();
  return query && !showsInternals() && profile.foldsAway(profile.search(query))
    ? "; more in library internals"
    : "";
}

/** @param {Report} report */
export function functionsView(report) {
  const { profile } = report;
  if (!profile?.functions.length) return absentView("No functions", whyNoPass(report, "samples"));

  const { self, total, calls, perCall, wait } = figureColumns(profile);
  /** @type {Column<FunctionRow>[]} */
  const columns = [
    ...self,
    ...asMinor(total),
    textColumn("Function", ({ fn }) => fn.name, {
      cell: ({ fn }) => html("div", "one-line", categoryMark(fn.category), styledName(fn.name)),
    }),
    ...calls,
    ...perCall,
    ...wait,
    ...heapColumns(
      profile,
      (/** @type {FunctionRow} */ row) => row.selfHeap,
      ", by the function and the libraries that it calls",
    ),
    textColumn("Where", ({ fn }) => shortPlace(fn), { width: 170, style: "muted minor" }),
  ];
  const list = new WindowedTable({
    label: "Functions",
    columns,
    onSort: setRouteOrder,
    onChoose: ({ fn }) => go({ fn: fn.id }),
    onMove: ({ fn }) => setting("fn") && adjust({ fn: fn.id }),
  });
  const tally = html("span", { class: "muted", role: "status" });
  const chosenRow = () => list.rows.findIndex(({ fn }) => String(fn.id) === setting("fn"));

  const fill = whenChanged(["q", "internals", "sort", "reversed"], () => {
    const matches = nameMatcher(setting("q"));
    const rows = profile
      .functionRows(showsInternals())
      .filter(({ fn }) => matches(`${fn.name} ${shortPlace(fn)}`));
    const order = routeOrder(usualOrder(profile, "Self"));
    list.element.scrollTop = 0;
    list.showOrder(order);
    list.show(sortRows(rows, columns, order));
    tally.textContent = plural(rows.length, "function") + foldedMatches(profile);
  });
  const update = () => {
    fill();
    const chosen = chosenRow();
    if (chosen >= 0 && chosen !== list.cursor) list.centre(chosen);
  };
  const toolbar = html(
    "div",
    "toolbar",
    profile.hasInternals && internalsSwitch(),
    html("div", "end", tally, searchBox("Filter")),
  );
  return { element: html("div", "pane", toolbar, list.element), update };
}
