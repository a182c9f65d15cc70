/** @import { Fn, Profile } from "../../data/profile.js" */
/** @import { Annotation } from "../../data/types.js" */
/** @import { Column } from "../../widgets/table.js" */
/** @import { CodeRow } from "./listing.js" */
import { html } from "../../dom.js";
import { baseName, count, percent, plural } from "../../format.js";
import { setting } from "../../route.js";
import { segmented } from "../../widgets/controls.js";
import { absent, warnings } from "../../widgets/layout.js";
import { WindowedTable } from "../../widgets/windowed_table.js";
import { Listing } from "./listing.js";

/** @type {Column<CodeRow>[]} */
const COLUMNS = [
  {
    title: "Share",
    cell: ({ samples, share = 0 }) =>
      samples ? html("span", { title: `${count(samples)} samples` }, percent(share)) : null,
    width: 64,
    style: "num heat",
    hint: "Of the samples in this function's own code, with what was inlined into it",
  },
  { title: "", cell: (row) => row.label, width: 62, style: "num label" },
  { title: "Code", cell: (row) => row.text(), style: "text" },
  { title: "", cell: (row) => row.remark?.(), style: "num remark" },
];

/**
 * @param {Profile} profile
 * @param {Fn} fn
 */
function whyNoCode(profile, fn) {
  if (!profile.sampled) return "Nothing was sampled.";
  if (fn.samples === 0) return "No sample fell in this function.";
  if (fn.name === "[kernel]") return "This is time in the kernel: system calls, page faults and interrupts.";
  return "This page does not hold its code. `cppbench annotate` shows any function whose machine code was found.";
}

/**
 * The rows, opened at the hottest. Choosing a branch goes to its target, and choosing a stall to its load.
 * @param {CodeRow[]} rows
 */
function codeTable(rows) {
  const hottest = rows.reduce(
    (best, row) => ((row.samples ?? 0) > (best.samples ?? 0) ? row : best),
    rows[0],
  );
  const follow = (/** @type {CodeRow} */ { instruction: from }) => {
    const address = from?.stalled_on ?? from?.target?.address;
    const index = rows.findIndex(
      ({ instruction: to }) => to && to.address === address && to.host === from?.host,
    );
    if (index >= 0) list.moveTo(index);
  };
  const list = new WindowedTable({
    label: "Annotated code",
    columns: COLUMNS,
    rowHeight: 20,
    onChoose: follow,
    decorate: (element, row) => {
      element.className = row.kind;
      const [, , text, remark] = element.cells;
      if (!remark.hasChildNodes()) {
        remark.remove();
        text.colSpan = 2;
      }
      if (row.samples) element.style.setProperty("--share", String((row.share ?? 0) / (hottest.share || 1)));
    },
  });
  list.show(rows);
  list.centre(rows.indexOf(hottest));
  return list.element;
}

/**
 * @param {Profile} profile
 * @param {Fn} fn
 * @param {Annotation | undefined} annotation
 */
export function codePane(profile, fn, annotation) {
  if (!annotation?.instructions.length) return [absent("No source or assembly", whyNoCode(profile, fn))];
  const listing = new Listing(profile, annotation);
  const view = listing.hasText ? setting("code") : "instructions";
  const rows =
    view === "instructions"
      ? listing.instructions()
      : view === "grouped"
        ? listing.grouped()
        : listing.source();
  const views = listing.hasText
    ? segmented("Code view", "code", [
        ["", "Source"],
        ["grouped", "With assembly"],
        ["instructions", "Instructions"],
      ])
    : html(
        "span",
        "muted",
        annotation.file ? `${baseName(annotation.file)} was not found` : "No debug information",
      );
  const weight = `${plural(annotation.total_samples, "sample")}, ${percent(annotation.profile_share)} of the profile`;
  const table = codeTable(rows);
  table.classList.add("listing", view || "lines");
  return [
    html("div", "toolbar", views, html("span", "end muted", weight)),
    warnings(annotation.warnings),
    table,
  ];
}
