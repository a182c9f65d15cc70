/** @import { Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Build, GeneratedTotal, Machine, Stage } from "../data/types.js" */
import { html } from "../dom.js";
import { count, duration, percent, shellWords } from "../format.js";
import { shareWithError } from "../widgets/figures.js";
import { factList, scrollingPage, section } from "../widgets/layout.js";
import { numberColumn, table, textColumn } from "../widgets/table.js";

/** @type {[string, string][]} */
const KEYS = [
  ["1 … 9, 0", "Go to a view"],
  ["/", "Search"],
  ["↑ ↓ ← →", "Move in a graph, a table or the tree"],
  ["Enter", "Inspect a function; zoom to a frame"],
  ["Backspace", "Zoom out of a frame"],
  ["*", "Open the hottest path of the tree"],
  ["+ −", "Zoom the timeline"],
  ["Esc", "Close the inspector"],
];

/**
 * @param {string} title
 * @param {Build} build
 * @param {string[]} [programArguments]
 */
function buildSection(title, build, programArguments) {
  const edits = build.uncommitted_changes ? ", with uncommitted changes" : "";
  const facts = factList([
    programArguments
      ? ["Command", html("code", {}, shellWords([build.target, ...programArguments]))]
      : ["Target", build.target],
    ["Configuration", build.configuration],
    ["Compiler", build.compiler],
    ["Flags", html("code", {}, build.flags)],
    ["Commit", build.commit ? build.commit + edits : "not in a git repository"],
    ["Build id", build.id],
  ]);
  return section(title, null, facts);
}

/** @param {Machine} machine */
function machineSection(machine) {
  const facts = factList([
    ["Name", machine.name],
    ["Processor", machine.cpu],
    ["Cores", count(machine.cores.length)],
    ["System", `${machine.system}, ${machine.architecture}`],
    ["Runner", machine.runner + (machine.emulated ? ", emulated" : "")],
    machine.temperature_celsius !== null && ["Temperature", `${machine.temperature_celsius.toFixed(0)} °C`],
    machine.throttled && ["Throttled", "yes"],
  ]);
  return section("Machine", null, facts);
}

/** @param {Profile} profile */
function recordingSection({ facts: { sampler, event, quality, passes } }) {
  /** @type {(part: number, whole: number) => string} */
  const withShare = (part, whole) => count(part) + (part > 0 ? ` (${percent(part / whole)})` : "");
  /** @type {[string, string][]} */
  const sampling = [
    ["Sampler", `${sampler}, on ${event}`],
    ["Samples", count(quality.samples)],
    ["Sampled runs", count(quality.runs)],
    ["Lost samples", withShare(quality.lost_samples, quality.samples + quality.lost_samples)],
    ["Stacks cut short", withShare(quality.truncated_stacks, quality.samples)],
    ["Not measured", `${count(quality.unmeasured_samples)} samples in start-up, or outside START and STOP`],
  ];
  /** @type {[string, string][]} */
  const outcomes = Object.entries(passes).map(([name, pass]) => [
    `The ${name} pass`,
    pass?.status + (pass?.reason ? `: ${pass.reason.split("\n")[0]}` : ""),
  ]);
  const balance =
    quality.balance_breaches > 0 ? `${count(quality.balance_breaches)} breaches` : "the figures add up";
  return section(
    "Recording",
    null,
    factList([...(sampler ? sampling : []), ["Balance", balance], ...outcomes]),
  );
}

/**
 * @param {string} title
 * @param {Stage[] | undefined} stages
 */
function stagesSection(title, stages) {
  return stages?.length
    ? section(title, null, factList(stages.map(({ name, seconds }) => [name, duration(seconds * 1e9)])))
    : null;
}

/**
 * @param {Profile} profile
 * @param {string} title
 * @param {GeneratedTotal[]} totals
 */
function generatedSection(profile, title, totals) {
  if (totals.length === 0) return null;
  /** @type {(import("../widgets/table.js").Column<GeneratedTotal> | false)[]} */
  const columns = [
    textColumn("Domain", ({ domain }) => domain ?? ""),
    totals[0].guest_address !== null &&
      textColumn("Guest address", ({ guest_address: address }) => address ?? "", {
        style: "mono",
      }),
    numberColumn("Share", ({ self }) => self, String, { cell: ({ self }) => shareWithError(profile, self) }),
    numberColumn("Self", ({ self }) => self, String, { cell: ({ self }) => profile.amount(self) }),
  ];
  return section(title, null, table(title, columns, totals, { limit: 10 }));
}

/** @param {Report} report */
export function detailsView({ bench, profile, version }) {
  const machine = bench?.machine ?? profile?.facts.machine;
  const profiled = profile?.facts.build;
  const sections = html(
    "div",
    "pair",
    profile && generatedSection(profile, "Generated code by domain", profile.facts.generated.by_domain),
    profile &&
      generatedSection(profile, "Generated code by guest address", profile.facts.generated.by_guest_address),
    bench && buildSection("Program", bench.build, bench.invocation.arguments),
    bench?.comparison && buildSection(`Baseline: ${bench.comparison.label}`, bench.comparison.baseline.build),
    profiled && profiled.id !== bench?.build.id && buildSection("Profiled program", profiled),
    machine && machineSection(machine),
    profile && recordingSection(profile),
    stagesSection("Stages of the timing", bench?.stages),
    stagesSection("Stages of the profile", profile?.facts.stages),
    section("Keyboard", null, factList(KEYS)),
  );
  return { element: scrollingPage(sections, html("p", "note", `Written by CppBench ${version}.`)) };
}
