/** @import { Fn } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { SystemCall } from "../data/types.js" */
/** @import { Column } from "../widgets/table.js" */
import { html } from "../dom.js";
import { count, duration } from "../format.js";
import { functionLink } from "../widgets/figures.js";
import { absent, muted, note, scrollingPage, section } from "../widgets/layout.js";
import { numberColumn, table, textColumn } from "../widgets/table.js";
import { absentView, whyNoPass } from "./reasons.js";

/**
 * @param {string} label
 * @param {SystemCall[]} calls
 * @param {Fn[]} [functions] to name the function that made each
 */
export function systemCallTable(label, calls, functions) {
  const maker = (/** @type {SystemCall} */ call) => functions?.[call.function ?? -1];
  /** @type {(Column<SystemCall> | false)[]} */
  const columns = [
    textColumn("Call", (call) => call.name, { width: functions && 140, style: "mono" }),
    numberColumn("Count", (call) => call.count, count, { width: 84 }),
    numberColumn("Errors", (call) => call.errors, count, {
      cell: ({ errors }) => (errors > 0 ? html("span", "warn", count(errors)) : muted("0")),
      width: 68,
      style: functions && "minor",
    }),
    numberColumn("Time", (call) => call.time_ns, duration, { width: 80, style: functions && "minor" }),
    numberColumn("Per call", (call) => call.time_ns / call.count, duration, { width: 80, style: "minor" }),
    functions !== undefined &&
      textColumn("Made by", (call) => maker(call)?.name ?? "", {
        cell: (call) => {
          const fn = maker(call);
          return fn && functionLink(fn);
        },
      }),
  ];
  return table(label, columns, calls, { limit: 15 });
}

/** @param {Report} report */
export function systemCallsView(report) {
  const { profile } = report;
  const calls = profile?.facts.syscalls;
  if (!profile || !calls) return absentView("No system calls were traced", whyNoPass(report, "syscalls"));

  /** @type {(title: string, aside: string, list: SystemCall[], ifNone: string, functions?: Fn[]) => HTMLElement} */
  const part = (title, aside, list, ifNone, functions) =>
    section(title, aside, list.length > 0 ? systemCallTable(title, list, functions) : absent("None", ifNone));
  const element = scrollingPage(
    part(
      "By function",
      "The nearest of your functions on the stack",
      calls.by_function,
      "None of your functions made a system call.",
      profile.functions,
    ),
    html(
      "div",
      "pair",
      part("By call", "", calls.by_call, "The measured part of the program made no system call."),
      part(
        "Start-up and exit",
        "Not in the other tables",
        calls.startup,
        "No system call fell outside the measured part.",
      ),
    ),
    note(
      `Counts are exact, for one ${profile.unitOfWork}. Times are from the traced run, and tracing makes each call slower.`,
    ),
  );
  return { element };
}
