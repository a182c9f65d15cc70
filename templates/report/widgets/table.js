/** @import { Child } from "../dom.js" */
import { html, refill } from "../dom.js";
import { count } from "../format.js";
import { isPhone } from "./layout.js";

const MORE_ROWS = 250;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => number | string | null} [key] makes it sortable
 * @property {number} [width] in pixels; columns without one share the rest, and their words may wrap
 * @property {string} [style] classes: `num` aligns right, `words` wraps, and `minor` goes last on a phone
 * @property {string} [hint]
 */

/** @typedef {{title: string, reversed: boolean}} Order Numbers fall and text rises, unless it is reversed. */

/**
 * A column of numbers.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null} key
 * @param {(value: number | null) => string} format
 * @param {Partial<Column<Row>>} [rest]
 * @returns {Column<Row>}
 */
export function numberColumn(title, key, format, rest = {}) {
  return {
    title,
    key,
    cell: (row) => format(key(row)),
    width: 92,
    ...rest,
    style: `num ${rest.style ?? ""}`,
  };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string} key
 * @param {Partial<Column<Row>>} [rest]
 * @returns {Column<Row>}
 */
export function textColumn(title, key, rest = {}) {
  return { title, key, cell: (row) => html("span", { title: key(row) }, key(row)), ...rest };
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @returns {Column<Row>[]}
 */
export function asMinor(columns) {
  return columns.map((column) => ({ ...column, style: `${column.style} minor` }));
}

/**
 * No column is ever hidden: a narrow table scrolls sideways. On a phone it starts with what matters most.
 * @template Row
 * @param {Column<Row>[]} columns
 */
export function arranged(columns) {
  const rank = (/** @type {Column<Row>} */ { style }) =>
    Number(isPhone() && Boolean(style?.includes("minor")));
  return columns.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * A sorted copy. What was not measured goes last either way.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {Order} order
 */
export function sortRows(rows, columns, { title, reversed }) {
  const key = columns.find((column) => column.title === title)?.key;
  if (!key) return [...rows];
  const keyed = rows.map((row) => ({ row, value: key(row) }));
  keyed.sort(({ value: a }, { value: b }) => {
    if (a === b) return 0;
    if (a === null || b === null) return a === null ? 1 : -1;
    return (a < b === (typeof a === "string")) !== reversed ? -1 : 1;
  });
  return keyed.map(({ row }) => row);
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {(order: Order) => void} [onSort]
 */
export function tableHead(columns, onSort) {
  /** @type {Order | undefined} */
  let shown;
  const cells = columns.map(({ title, key, width, style, hint }) => {
    const onclick = () => onSort?.({ title, reversed: shown?.title === title && !shown.reversed });
    const attributes = { scope: "col", class: style, title: hint, style: width && `width: ${width}px` };
    return html("th", attributes, key && onSort ? html("button", { onclick }, title) : title);
  });
  const showOrder = (/** @type {Order} */ order) => {
    shown = order;
    columns.forEach(({ title, style }, index) => {
      const falling = Boolean(style?.includes("num")) !== order.reversed;
      cells[index].ariaSort = title === order.title ? (falling ? "descending" : "ascending") : null;
    });
  };
  return { element: html("thead", {}, html("tr", {}, cells)), showOrder };
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 */
export function tableRow(columns, row) {
  return html(
    "tr",
    {},
    columns.map(({ cell, width, style = "" }) => html("td", width ? style : `${style} words`, cell(row))),
  );
}

/**
 * A table in the flow of a page. It shows its first rows, and more on request.
 * @template Row
 * @param {string} label
 * @param {(Column<Row> | false | null)[]} offered
 * @param {Row[]} rows
 * @param {{limit?: number, sortable?: boolean}} [options]
 */
export function table(label, offered, rows, { limit = 25, sortable = true } = {}) {
  const columns = arranged(offered.flatMap((column) => (column ? [column] : [])));
  const body = html("tbody");
  const more = html("button", "more");
  let sorted = rows;
  const draw = () => {
    refill(
      body,
      sorted.slice(0, limit).map((row) => tableRow(columns, row)),
    );
    more.hidden = rows.length <= limit;
    more.textContent = `Show ${rows.length > limit + MORE_ROWS ? "more of" : "all"} ${count(rows.length)}`;
  };
  more.addEventListener("click", () => {
    limit += MORE_ROWS;
    draw();
    if (more.hidden) element.focus({ preventScroll: true });
  });
  const onSort = (/** @type {Order} */ order) => {
    sorted = sortRows(rows, columns, order);
    head.showOrder(order);
    draw();
  };
  draw();
  const head = tableHead(columns, sortable ? onSort : undefined);
  const element = html("table", { "aria-label": label, tabindex: -1 }, head.element, body);
  return html("div", "table", element, more);
}
