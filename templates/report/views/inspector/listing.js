// An annotation as the rows of one of its three views.

/** @import { Profile } from "../../data/profile.js" */
/** @import { Annotation, Instruction, SourceLine } from "../../data/types.js" */
/** @import { Child } from "../../dom.js" */
import { inlineChain, ownLinesOf } from "../../data/user_lines.js";
import { html } from "../../dom.js";
import { baseName, count, quantity } from "../../format.js";
import { fitName } from "../../names.js";
import { functionLink, styledName } from "../../widgets/figures.js";
import { highlighted } from "./highlight.js";

/**
 * @typedef {object} CodeRow
 * @property {"heading" | "source" | "instruction" | "compiler" | "misses"} kind
 * @property {() => Child | Child[]} text
 * @property {string} [label] a line number or an address
 * @property {number | null} [line] of the function's own text
 * @property {number} [samples]
 * @property {number} [below] samples in the calls that it makes
 * @property {number} [share]
 * @property {() => Child | Child[]} [remark]
 * @property {Instruction} [instruction]
 */

/** @param {number} address */
function hex(address) {
  return address.toString(16);
}

/**
 * @param {Child | Child[]} text
 * @returns {CodeRow}
 */
function headingRow(text) {
  return { kind: "heading", text: () => text };
}

/**
 * What the compiler says of a line.
 * @param {SourceLine} line
 * @returns {CodeRow[]}
 */
function remarkRows({ remarks = [] }) {
  return remarks.map((text) => ({
    kind: "compiler",
    text: () => html("span", { title: text }, `Compiler: ${text}`),
  }));
}

/**
 * @param {SourceLine | Instruction} part
 * @param {string} executed the word for its executions
 */
function simulatedAside({ simulated, trips }, executed) {
  if (!simulated?.executions) return null;
  const loop = trips ? `, ${quantity(trips)} trips a loop` : "";
  const text = `${quantity(simulated.executions)}${executed}${loop}`;
  return html("span", { class: "aside simulated", title: `Simulated: ${text}` }, text);
}

/**
 * Misses get a row of their own, where a long line cannot push them out of sight. Those that every
 * instruction has once in a while are left out.
 * @param {SourceLine | Instruction} part
 * @returns {CodeRow[]}
 */
function missRows({ simulated }) {
  if (!simulated) return [];
  const { executions, l1_misses: l1, ll_misses: last, mispredictions } = simulated;
  const rare = Math.max(executions / 1000, 1);
  const parts = [
    l1 > rare && `${quantity(l1)} L1 misses`,
    last > rare && `${quantity(last)} LL misses`,
    mispredictions > rare && `${quantity(mispredictions)} mispredicted`,
  ].filter(Boolean);
  const text = `↑ simulated: ${parts.join(", ")}`;
  return parts.length > 0 ? [{ ...headingRow(html("span", { title: text }, text)), kind: "misses" }] : [];
}

export class Listing {
  #profile;
  #annotation;

  /**
   * @param {Profile} profile
   * @param {Annotation} annotation
   */
  constructor(profile, annotation) {
    this.#profile = profile;
    this.#annotation = annotation;
    this.ownLines = ownLinesOf(annotation);
    this.hasText = this.ownLines.length > 0;
  }

  /** The function's own lines, then the sampled lines of what was inlined into it. */
  source() {
    return this.#annotation.sources.flatMap(({ file, lines }) => {
      const own = lines === this.ownLines;
      const shown = own ? lines : lines.filter(({ samples, remarks }) => samples > 0 || remarks);
      const rows = shown.flatMap((line, index) => {
        const gap = own && index > 0 && line.line > shown[index - 1].line + 1;
        return [
          ...(gap ? [headingRow("⋯")] : []),
          this.#lineRow(line, own),
          ...missRows(line),
          ...remarkRows(line),
        ];
      });
      return own || rows.length === 0 ? rows : [headingRow(`Inlined from ${baseName(file)}`), ...rows];
    });
  }

  /** Each line of the function with the instructions that it became. */
  grouped() {
    /** @type {Map<number | null, CodeRow[]>} */
    const byLine = new Map();
    const known = new Set(this.ownLines.map(({ line }) => line));
    for (const instruction of this.#annotation.instructions) {
      const line = known.has(instruction.own_line ?? 0) ? instruction.own_line : null;
      if (!byLine.has(line)) byLine.set(line, []);
      byLine.get(line)?.push(this.#instructionRow(instruction), ...missRows(instruction));
    }
    const rows = this.ownLines.flatMap((line) => [
      this.#lineRow(line, true),
      ...remarkRows(line),
      ...(byLine.get(line.line) ?? []),
    ]);
    const lineless = byLine.get(null);
    return lineless ? [...rows, headingRow("With no line"), ...lineless] : rows;
  }

  /** In address order, host by host. */
  instructions() {
    const { instructions, hosts } = this.#annotation;
    return instructions.flatMap((instruction, index) => {
      const rows = [this.#instructionRow(instruction), ...missRows(instruction)];
      const host = hosts[instruction.host];
      const begins = instruction.host !== instructions[index - 1]?.host && (host.inlined || hosts.length > 1);
      return begins
        ? [headingRow([host.inlined ? "Inlined into " : "", styledName(host.function)]), ...rows]
        : rows;
    });
  }

  /**
   * @param {SourceLine} source
   * @param {boolean} isOwn
   * @returns {CodeRow}
   */
  #lineRow(source, isOwn) {
    const { line, text, samples, share, callee_samples: below } = source;
    const weight = (below / this.#profile.facts.quality.samples) * this.#profile.total;
    return {
      kind: "source",
      label: String(line),
      line: isOwn ? line : null,
      below,
      samples,
      share,
      text: () => [highlighted(text ?? ""), simulatedAside(source, " instructions")].flat(),
      remark: () =>
        below > 0 &&
        html("span", { title: `${count(below)} samples` }, `${this.#profile.amount(weight)} in calls`),
    };
  }

  /**
   * @param {Instruction} instruction
   * @returns {CodeRow}
   */
  #instructionRow(instruction) {
    const { address, mnemonic, operands, samples, share, callees = [] } = instruction;
    return {
      kind: "instruction",
      label: hex(address),
      line: instruction.own_line,
      below: callees.reduce((sum, callee) => sum + (callee.samples ?? 0), 0),
      samples,
      share,
      instruction,
      text: () => [
        html("b", "mnemonic", `${mnemonic} `),
        operands,
        simulatedAside(instruction, "×"),
        ...this.#consequences(instruction),
      ],
      remark: () => this.#origin(instruction),
    };
  }

  /**
   * Where a branch goes, what a call costs, and which load is waited on.
   * @param {Instruction} instruction
   */
  #consequences({ target, callees = [], stalled_on: load }) {
    const called = callees.slice(0, 3).map(({ function: name, total }) => {
      const fn = this.#profile.find({ name, file: this.#annotation.file ?? "" });
      return html(
        "span",
        "aside",
        total ? `${this.#profile.amount(total)} in ` : "",
        fn ? functionLink(fn, { longestScope: 14 }) : styledName(name, 14),
      );
    });
    return [
      load !== null && html("span", "aside stall", `waits on load ${hex(load)}`),
      target && html("span", "aside", `→ ${this.#place(target) || hex(target.address)}`),
      ...called,
    ];
  }

  /** @param {{source: number | null, line: number | null}} at */
  #place({ source, line }) {
    return source === null || line === null
      ? ""
      : `${baseName(this.#annotation.sources[source].file)}:${line}`;
  }

  /**
   * The line, and the chain of inlined calls that led to it.
   * @param {Instruction} instruction
   */
  #origin(instruction) {
    const chain = inlineChain(this.#annotation, instruction.context);
    const place =
      this.#place(instruction) + (instruction.line && instruction.column ? `:${instruction.column}` : "");
    const title = `${place}\n${chain.join("\n  inlined into ")}`;
    return html("span", { title }, chain.length > 1 ? `${fitName(chain[0], 18)} · ` : "", place);
  }
}
