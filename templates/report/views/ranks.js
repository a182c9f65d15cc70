/** @import { Profile } from "../data/profile.js" */
/** @import { ByRank, Ranks } from "../data/types.js" */
/** @import { Column } from "../widgets/table.js" */
import { html } from "../dom.js";
import { duration, percent, plural } from "../format.js";
import { functionLink } from "../widgets/figures.js";
import { section } from "../widgets/layout.js";
import { numberColumn, table, textColumn } from "../widgets/table.js";

const RANK_ROWS = 8;

/** @param {number | null} ns */
const sampledTime = (ns) => (ns ? duration(ns) : "·");

/**
 * A column for each rank, as high as its part of the highest.
 * @param {ByRank} amount
 */
function skyline({ by_rank_ns: times, max_ns: highest }) {
  const column = (/** @type {number} */ ns, /** @type {number} */ rank) =>
    html("i", { title: `Rank ${rank}: ${sampledTime(ns)}`, style: `height: ${(100 * ns) / highest}%` });
  return html("span", "skyline", times.map(column));
}

/**
 * @template {ByRank} Row
 * @returns {Column<Row>[]}
 */
function spreadColumns() {
  return [
    { title: "By rank", cell: skyline, width: 150, style: "minor" },
    numberColumn("Min", (row) => row.min_ns, sampledTime, { style: "minor" }),
    numberColumn("Mean", (row) => row.mean_ns, sampledTime),
    numberColumn("Max", (row) => row.max_ns, sampledTime),
    numberColumn("In rank", (row) => row.highest_rank, String, { width: 72, style: "minor" }),
  ];
}

/** @param {Ranks} ranks */
function rankSection({ hosts, computing, in_mpi: inMpi }) {
  const rows = hosts.map((host, rank) => ({
    rank,
    host,
    own: computing.by_rank_ns[rank],
    mpi: inMpi.by_rank_ns[rank],
  }));
  /** @type {Column<(typeof rows)[number]>[]} */
  const columns = [
    numberColumn("Rank", (row) => row.rank, String, { width: 56 }),
    textColumn("Host", (row) => row.host),
    numberColumn("Computing", (row) => row.own, sampledTime, { hint: "CPU time outside MPI" }),
    numberColumn("In MPI", (row) => row.mpi, sampledTime, { hint: "On a core, or blocked" }),
  ];
  const aside = `${plural(hosts.length, "rank")} on ${plural(new Set(hosts).size, "host")}. Other sections show their sum.`;
  return section("Ranks", aside, table("Ranks", columns, rows, { limit: RANK_ROWS }));
}

/** @param {Ranks} ranks */
function mpiSection({ in_mpi: inMpi, mpi_calls: calls }) {
  /** @type {Column<(typeof calls)[number]>[]} */
  const columns = [
    numberColumn("Of MPI", (call) => call.mean_ns / inMpi.mean_ns, percent),
    textColumn("Call", (call) => call.name, { style: "mono" }),
    ...spreadColumns(),
  ];
  const aside = "Waiting for other ranks included";
  return (
    calls.length > 0 &&
    section("Time in MPI", aside, table("Time in MPI", columns, calls, { limit: RANK_ROWS }))
  );
}

/**
 * @param {Ranks} ranks
 * @param {Profile} profile
 */
function imbalanceSection({ imbalance }, { functions }) {
  const rows = imbalance.filter((row) => row.beyond_noise);
  if (rows.length === 0) return section("Imbalance", "None beyond the noise of sampling");
  /** @type {Column<(typeof rows)[number]>[]} */
  const columns = [
    numberColumn("Excess", (row) => row.excess_ns, duration, { hint: "The slowest rank, less the mean" }),
    textColumn("Function", (row) => row.name, { cell: (row) => functionLink(functions[row.function]) }),
    ...spreadColumns(),
  ];
  const aside = "A function's own CPU time, with its libraries but without MPI";
  return section("Imbalance", aside, table("Imbalance", columns, rows, { limit: RANK_ROWS }));
}

/** @param {Profile} profile */
export function rankSections(profile) {
  const { ranks } = profile.facts;
  return ranks ? [imbalanceSection(ranks, profile), mpiSection(ranks), rankSection(ranks)] : [];
}
