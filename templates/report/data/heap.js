/** @import { HeapCost } from "./types.js" */
import { bytes, quantity } from "../format.js";

/**
 * @typedef {readonly number[]} HeapAmounts One for each of HEAP_FIGURES.
 * @typedef {{index: number, key: keyof HeapCost, title: string, format: (amount: number | null) => string,
 *   hint: string}} HeapFigure
 */

/** @type {Omit<HeapFigure, "index">[]} In the order of analysis::kHeapFigures. */
const ROWS = [
  { key: "allocations", title: "Allocations", format: quantity, hint: "Calls of new, malloc and the like" },
  { key: "allocated_bytes", title: "Allocated", format: bytes, hint: "Bytes asked for" },
  { key: "peak_bytes", title: "At peak", format: bytes, hint: "Bytes held when the heap was largest" },
  { key: "leaked_bytes", title: "Leaked", format: bytes, hint: "Bytes never released" },
  {
    key: "short_lived",
    title: "Short-lived",
    format: quantity,
    hint: "Allocations that a reserve or a buffer on the stack would save",
  },
  { key: "mapped_bytes", title: "Mapped", format: bytes, hint: "Bytes held from mmap, at the peak of that" },
];

/** @type {HeapFigure[]} */
export const HEAP_FIGURES = ROWS.map((row, index) => ({ ...row, index }));

/** @type {HeapAmounts} Most nodes of a large tree share this one. */
export const NO_HEAP = HEAP_FIGURES.map(() => 0);

/**
 * @param {HeapAmounts} a
 * @param {HeapAmounts} b
 */
export function heapSum(a, b) {
  if (a === NO_HEAP || b === NO_HEAP) return a === NO_HEAP ? b : a;
  return a.map((amount, index) => amount + b[index]);
}

/** @param {HeapCost} cost */
export function heapAmounts(cost) {
  return HEAP_FIGURES.map(({ key }) => cost[key]);
}
