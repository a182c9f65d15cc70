/** @import { Fn, Profile } from "../../data/profile.js" */
/** @import { Report } from "../../data/report.js" */
/** @import { Annotation } from "../../data/types.js" */
/** @import { Child } from "../../dom.js" */
/** @import { Column } from "../../widgets/table.js" */
/** @import { CodeRow } from "./listing.js" */
import { isUsersOwn, userLineOf } from "../../data/user_lines.js";
import { html } from "../../dom.js";
import { baseName, count, percent, plural, shortPlace } from "../../format.js";
import { setting } from "../../route.js";
import { segmented } from "../../widgets/controls.js";
import { functionLink } from "../../widgets/figures.js";
import { absent, muted, warnings } from "../../widgets/layout.js";
import { WindowedTable } from "../../widgets/windowed_table.js";
import { Listing } from "./listing.js";

/** @param {CodeRow} row */
function withCalls({ samples = 0, below = 0 }) {
  return samples + below;
}

/**
 * @param {number | undefined} samples
 * @param {number} share
 */
function shareCell(samples, share) {
  return samples ? html("span", { title: `${count(samples)} samples` }, percent(share)) : null;
}

/**
 * A function that spends time in calls has two shares, since its own code may be the least of it.
 * @param {Fn} fn
 * @param {CodeRow[]} rows
 * @returns {Column<CodeRow>[]}
 */
function codeColumns(fn, rows) {
  /** @type {Column<CodeRow>} */
  const own = {
    title: "Share",
    cell: ({ samples, share = 0 }) => shareCell(samples, share),
    width: 64,
    style: "num heat",
    hint: "Of the samples in this function's own code, with what was inlined into it",
  };
  /** @type {Column<CodeRow>} */
  const total = {
    ...own,
    title: "Total",
    cell: (row) => shareCell(withCalls(row), Math.min(withCalls(row) / fn.samples, 1)),
    hint: "Of the samples in this function and in all that it calls",
  };
  const calls = rows.some(({ below }) => below);
  return [
    ...(calls ? [total, { ...own, title: "Own", width: 62, style: "num own minor" }] : [own]),
    { title: "", cell: (row) => row.label, width: 62, style: "num label" },
    { title: "Code", cell: (row) => row.text(), style: "text" },
    {
      title: "",
      cell: (row) => row.remark?.(),
      width: rows.some(({ instruction }) => instruction) ? 230 : 124,
      style: "num remark",
    },
  ];
}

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
 * The index of the hottest row of a line; failing that, of the function's own text.
 * @param {CodeRow[]} rows
 * @param {number | null} line
 */
function openingRow(rows, line) {
  const own = rows.filter((row) => row.line);
  const [among] = [own.filter((row) => row.line === line), own, rows].filter(({ length }) => length > 0);
  return rows.indexOf(among.reduce((best, row) => (withCalls(row) > withCalls(best) ? row : best)));
}

/**
 * Choosing a branch goes to its target, and choosing a stall to its load.
 * @param {Fn} fn
 * @param {CodeRow[]} rows
 * @param {number | null} line where it opens
 */
function codeTable(fn, rows, line) {
  const most = rows.reduce((best, row) => Math.max(best, withCalls(row)), 1);
  /** @type {(from: CodeRow, address: number | null | undefined) => void} */
  const follow = ({ instruction: from }, address) => {
    const index = rows.findIndex(
      ({ instruction: to }) => to && to.address === address && to.host === from?.host,
    );
    if (index >= 0) list.moveTo(index);
  };
  const list = new WindowedTable({
    label: "Annotated code",
    columns: codeColumns(fn, rows),
    rowHeight: 20,
    onChoose: (row) => follow(row, row.instruction?.target?.address ?? row.instruction?.stalled_on),
    decorate: (element, row) => {
      element.className = row.kind;
      element.style.setProperty("--share", String(withCalls(row) / most));
      const remark = element.querySelector(".remark:empty");
      remark?.previousElementSibling?.setAttribute("colspan", "2");
      remark?.remove();
      element.querySelector(".stall")?.addEventListener("click", (event) => {
        event.stopPropagation();
        follow(row, row.instruction?.stalled_on);
      });
    },
  });
  list.show(rows);
  list.centre(openingRow(rows, line));
  return list.element;
}

/**
 * @param {Profile} profile
 * @param {Fn} fn
 * @param {Annotation | undefined} annotation
 * @param {number | null} line where it opens
 * @returns {Child[]}
 */
function annotatedCode(profile, fn, annotation, line) {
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
    : muted(annotation.file ? `${baseName(annotation.file)} was not found` : "No debug information");
  const weight = `Own code: ${plural(annotation.total_samples, "sample")}, ${percent(annotation.profile_share)} of the profile`;
  const table = codeTable(fn, rows, line);
  table.classList.add("listing", view || "lines");
  return [
    html("div", "toolbar", views, html("span", "end muted", weight)),
    annotation.simulation && html("div", "toolbar simulated", `${annotation.simulation}.`),
    warnings(annotation.warnings),
    table,
  ];
}

/**
 * A function's code. That of a library gives way to the user's line that leads there, until it is asked for.
 * @param {Report["annotations"]} annotations
 * @param {Profile} profile
 * @param {Fn} fn
 */
export function codePane(annotations, profile, fn) {
  const itsOwn = () => annotatedCode(profile, fn, annotations[fn.id], Number(setting("line")) || null);
  const speaksForItself = isUsersOwn(annotations, fn) || (fn.category === "user" && fn.samples === 0);
  const lead = speaksForItself ? null : userLineOf(annotations, profile, fn);
  if (!lead) return itsOwn();

  const place = shortPlace({ file: lead.fn.file, line: lead.line });
  const origin = html("div", "one-line", muted(`Costs most at ${place}, in\u00a0`), functionLink(lead.fn));
  const hasCode = fn.id in annotations;
  const whose = segmented("Whose code", "whose", [
    ["", "Your line"],
    ["its", "Its own code"],
  ]);
  return [
    html("div", "toolbar origin", hasCode && whose, origin),
    ...(hasCode && setting("whose")
      ? itsOwn()
      : annotatedCode(profile, lead.fn, annotations[lead.fn.id], lead.line)),
  ];
}
