// Numbers and names as text. Durations, sizes and changes read as they do in the terminal.

export const NOT_MEASURED = "–";

/**
 * Three significant digits, in the largest unit that keeps the value at or above 1.
 * @param {number | null} amount
 * @param {number} step
 * @param {string[]} units
 * @param {number} extraDigits
 */
function withUnit(amount, step, units, extraDigits) {
  if (amount === null) return NOT_MEASURED;
  let value = amount;
  let unit = 0;
  for (; Math.abs(value) >= step - 0.5 && unit + 1 < units.length; ++unit) value /= step;
  const size = Math.abs(value);
  const digits = (size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2) + extraDigits;
  return `${value.toFixed(unit === 0 && Number.isInteger(value) ? 0 : digits)} ${units[unit]}`;
}

/**
 * @param {number | null} nanoseconds
 * @param {number} [extraDigits]
 */
export function duration(nanoseconds, extraDigits = 0) {
  return withUnit(nanoseconds, 1000, ["ns", "µs", "ms", "s"], extraDigits);
}

/**
 * A format for durations near `value` that shows a difference of `step`.
 * @param {number} value
 * @param {number} step
 */
export function durationResolving(value, step) {
  const digits = Math.floor(Math.log10(value)) - Math.floor(Math.log10(step)) + 1;
  const extraDigits = Number.isFinite(digits) ? Math.min(Math.max(digits - 3, 0), 5) : 0;
  return (/** @type {number | null} */ nanoseconds) => duration(nanoseconds, extraDigits);
}

/**
 * @param {number | null} low
 * @param {number | null} high
 */
export function durationRange(low, high) {
  if (low === null || high === null) return NOT_MEASURED;
  const format = durationResolving(low, (high - low) / 2);
  const [from, to] = [format(low).split(" "), format(high).split(" ")];
  return `${from[1] === to[1] ? from[0] : from.join(" ")} to ${to.join(" ")}`;
}

/** @param {number | null} size */
export function bytes(size) {
  return withUnit(size, 1024, ["B", "KiB", "MiB", "GiB"], 0);
}

/** @param {number | null} number */
export function count(number) {
  return number === null ? NOT_MEASURED : number.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * A number that need not be whole.
 * @param {number | null} number
 */
export function quantity(number) {
  if (number === null || Math.abs(number) >= 1000) return count(number);
  return String(Number(number.toPrecision(Math.abs(number) < 100 ? 3 : 4)));
}

/**
 * A format for a counter's values: whole ones in full, and others with the digits that tell its ends apart.
 * @param {{min: number | null, max: number | null}} counter
 */
export function counterFormat({ min, max }) {
  const size = Math.max(Math.abs(min ?? 0), Math.abs(max ?? 0));
  const needed = Math.ceil(Math.log10(size / ((max ?? 0) - (min ?? 0)))) + 3;
  const maximumSignificantDigits = Number.isFinite(needed) ? Math.min(Math.max(needed, 6), 15) : 6;
  return (/** @type {number | null} */ value) =>
    value === null || Number.isInteger(value)
      ? count(value)
      : value.toLocaleString("en-US", { maximumSignificantDigits });
}

/**
 * A metric's value, in its unit.
 * @param {{unit: string, value: number}} metric
 */
export function metricValue({ unit, value }) {
  return unit === "ns" ? duration(value) : unit === "bytes" ? bytes(value) : quantity(value);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number | null} share */
export function percent(share) {
  if (share === null) return NOT_MEASURED;
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`;
}

/** @param {number} level */
export function confidence(level) {
  return `${Number((level * 100).toFixed(level > 0.999 ? 2 : 1))}%`;
}

/**
 * @param {number} difference
 * @param {(size: number) => string} format
 */
export function signed(difference, format) {
  return (difference > 0 ? "+" : difference < 0 ? "-" : "") + format(Math.abs(difference));
}

/**
 * A ratio as the terminal writes it: 1.05 is "+5.0%", and from twice on it is a factor, as in "2.31×".
 * @param {number | null} ratio
 * @param {number | null} [estimate] the ends of an interval take the form of their estimate
 */
export function change(ratio, estimate = ratio) {
  if (ratio === null) return NOT_MEASURED;
  if ((estimate ?? ratio) >= 2) return `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
  return `${ratio < 1 ? "" : "+"}${(100 * (ratio - 1)).toFixed(1)}%`;
}

/** @param {string} iso */
export function dateTime(iso) {
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

/** @param {{commit: string | null, uncommitted_changes: boolean}} source */
export function revision({ commit, uncommitted_changes: edited }) {
  return commit ? commit.slice(0, 7) + (edited ? ", edited" : "") : NOT_MEASURED;
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {{file: string, line: number | null, module?: string}} place */
export function shortPlace({ file, line, module }) {
  return file ? baseName(file) + (line ? `:${line}` : "") : (module ?? "");
}

/** @param {string[]} words */
export function shellWords(words) {
  return words
    .map((word) => (/^[\w+=/.,:@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
