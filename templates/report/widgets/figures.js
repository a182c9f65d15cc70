// How a profile's functions and figures look, wherever they appear.

/** @import { Category } from "../data/contexts.js" */
/** @import { HeapAmounts, HeapFigure } from "../data/heap.js" */
/** @import { Fn, Profile } from "../data/profile.js" */
/** @import { Column } from "./table.js" */
import { html } from "../dom.js";
import { NOT_MEASURED, count, duration, percent, quantity } from "../format.js";
import { nameParts } from "../names.js";
import { goOnClick, linkWith } from "../route.js";
import { isPhone, muted } from "./layout.js";
import { numberColumn } from "./table.js";

/**
 * @typedef {{self: number, selfSamples: number, total: number, samples: number, wait: number,
 *   calls: number | null}} Figures
 */

/** @type {Record<Category, string>} */
export const CATEGORY_NAMES = {
  user: "Your code",
  std_direct: "Standard library",
  std_internal: "Library internals",
  system: "System",
  generated: "Generated code",
  runtime: "Harness",
};

/**
 * A name with its scope and parameters set back. Where it must keep to one line, those give way first.
 * @param {string} name
 * @param {number} [longestScope] in characters
 */
export function styledName(name, longestScope = isPhone() ? 14 : 48) {
  const { scope, base, rest } = nameParts(name, longestScope);
  return html(
    "span",
    { class: "name", title: name },
    scope && html("span", "scope", html("bdi", { dir: "ltr" }, scope)),
    html("b", {}, base),
    rest && html("span", "rest", rest),
  );
}

/** @param {Category} category */
export function categoryMark(category) {
  return html("i", { class: `swatch ${category}`, title: CATEGORY_NAMES[category] });
}

/**
 * Opens the function in the inspector, at a line of its own if one is given.
 * @param {Fn} fn
 * @param {{line?: number | null, longestScope?: number}} [options]
 */
export function functionLink(fn, { line = null, longestScope } = {}) {
  const choice = { fn: fn.id, line };
  const link = { class: "function", href: linkWith(choice), onclick: goOnClick(choice) };
  return html("a", link, categoryMark(fn.category), styledName(fn.name, longestScope));
}

/**
 * @param {Profile} profile
 * @param {number} weight
 */
export function shareWithError(profile, weight) {
  const share = weight / profile.total;
  const error = profile.samplingError(share) * 100;
  return [percent(share), html("span", "error", ` ±${Math.max(error, 0.1).toFixed(1)}`)];
}

/** @param {number} share */
function bar(share) {
  return html("span", "bar", html("i", { style: `width: ${Math.min(share, 1) * 100}%` }));
}

/**
 * Why something has no time.
 * @param {Profile} profile
 */
export function unsampled(profile) {
  const title = profile.sampled ? "It ran, but no sample fell in it" : "Nothing was sampled";
  return html("span", { class: "muted", title }, profile.sampled ? "below resolution" : NOT_MEASURED);
}

/** @param {number | null} calls */
export function callCount(calls) {
  return calls === null
    ? html("span", { class: "muted", title: "Not counted" }, NOT_MEASURED)
    : quantity(calls);
}

/**
 * @template Row
 * @param {HeapFigure} figure
 * @param {(row: Row) => HeapAmounts} read
 * @param {string} [style]
 * @param {string} [scope] ends the hint
 * @returns {Column<Row>}
 */
export function heapColumn({ index, title, format, hint }, read, style = "", scope = "") {
  return numberColumn(title, (row) => read(row)[index], format, {
    cell: (row) => (read(row)[index] > 0 ? format(read(row)[index]) : muted("·")),
    width: format === quantity ? 100 : 86,
    style,
    hint: hint + scope,
  });
}

/**
 * The heap's columns beside time and calls.
 * @template Row
 * @param {Profile} profile
 * @param {(row: Row) => HeapAmounts} read
 * @param {string} scope
 */
export function heapColumns({ heapFigures }, read, scope) {
  return heapFigures.map((figure) => heapColumn(figure, read, "minor", scope));
}

/**
 * The columns that the tables of functions and of contexts share. Those that the profile lacks are left out.
 * @template {Figures} Row
 * @param {Profile} profile
 * @param {number} [fullBar] the weight that fills a bar
 * @returns {Record<"self" | "total" | "calls" | "perCall" | "wait", Column<Row>[]>}
 */
export function figureColumns(profile, fullBar = profile.total) {
  /**
   * @param {string} title
   * @param {(row: Row) => [weight: number, samples: number]} read
   * @param {string} hint
   * @returns {Column<Row>[]}
   */
  const weightColumns = (title, read, hint) => [
    {
      title,
      key: (row) => read(row)[0],
      cell: (row) => {
        const [weight, samples] = read(row);
        if (samples > 0) return html("span", "share", bar(weight / fullBar), shareWithError(profile, weight));
        return row.samples > 0
          ? html("span", { class: "muted", title: "No samples" }, "·")
          : unsampled(profile);
      },
      width: isPhone() ? 104 : 148,
      style: "num share-column",
      hint: `${hint}, with the share's 95% sampling error in points`,
    },
    {
      title: profile.facts.event_is_time ? "Time" : "Events",
      cell: (row) => read(row)[1] > 0 && profile.amount(read(row)[0]),
      width: 78,
      style: "num minor",
      hint: `${hint}, in one ${profile.unitOfWork}`,
    },
  ];
  const perCall = (/** @type {Row} */ row) => profile.weightOfCall(row);
  const amount = (/** @type {number | null} */ weight) => (weight === null ? "" : profile.amount(weight));
  const { sampled, counted, waited, weightName } = profile;
  return {
    self: sampled
      ? weightColumns("Self", (row) => [row.self, row.selfSamples], `${weightName} in the function`)
      : [],
    total: sampled
      ? weightColumns("Total", (row) => [row.total, row.samples], `${weightName} with callees`)
      : [],
    calls: counted
      ? [
          numberColumn("Calls", (row) => row.calls, count, {
            cell: (row) => callCount(row.calls),
            width: 104,
            style: sampled ? "minor" : "",
            hint: `Exact, in one ${profile.unitOfWork}. Code that is not instrumented has no count.`,
          }),
        ]
      : [],
    perCall:
      counted && sampled
        ? [
            numberColumn("Per call", perCall, amount, {
              width: 84,
              style: "minor",
              hint: "The total over the calls",
            }),
          ]
        : [],
    wait: waited
      ? [
          numberColumn("Waiting", (row) => row.wait, duration, {
            cell: (row) => (row.wait > 0 ? duration(row.wait) : muted("·")),
            width: 84,
            style: "minor",
            hint: "Time blocked, callees included",
          }),
        ]
      : [],
  };
}
