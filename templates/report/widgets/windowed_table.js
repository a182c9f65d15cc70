/** @import { Column, Order } from "./table.js" */
import { clamp, html, keyActions, refill } from "../dom.js";
import { arranged, tableHead, tableRow } from "./table.js";

const SPARE_ROWS = 12;
let tablesMade = 0;

/**
 * A table of any length: only the rows in sight exist. It has a cursor that the keyboard moves.
 * @template Row
 */
export class WindowedTable {
  /** @type {Row[]} */
  rows = [];
  cursor = -1;
  #options;
  #table;
  #body = html("tbody");
  #sizer = html("div");
  #cursorId = `cursor-${++tablesMade}`;
  /** @type {number | null} A row to bring to the middle as soon as the table has a size. */
  #centring = null;

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {Column<Row>[]} options.columns
   * @param {number} [options.rowHeight]
   * @param {string} [options.role]
   * @param {(order: Order) => void} [options.onSort]
   * @param {(row: Row) => void} [options.onChoose] a click, or Enter
   * @param {(row: Row) => void} [options.onMove] the keyboard has moved the cursor
   * @param {(element: HTMLTableRowElement, row: Row) => void} [options.decorate]
   * @param {Record<string, () => void>} [options.keys]
   */
  constructor(options) {
    const columns = arranged(options.columns);
    this.#options = { ...options, columns };
    this.rowHeight = options.rowHeight ?? 26;
    const head = tableHead(columns, options.onSort);
    this.showOrder = head.showOrder;
    this.#table = html("table", { role: options.role ?? "grid", "aria-label": options.label, tabindex: 0 });
    this.#table.append(head.element, this.#body);
    this.#table.addEventListener("keydown", keyActions({ ...this.#cursorKeys(), ...options.keys }));
    this.#sizer.append(this.#table);
    const fixed = columns.reduce((sum, { width = 0 }) => sum + width, 0);
    const style = `--row: ${this.rowHeight}px; --fixed: ${fixed}px`;
    this.element = html("div", { class: "table windowed", style }, this.#sizer);
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.#resized()).observe(this.element);
  }

  /**
   * @param {Row[]} rows
   * @param {number} [cursor]
   */
  show(rows, cursor = -1) {
    this.rows = rows;
    this.cursor = cursor;
    this.#sizer.style.height = `${(rows.length + 1) * this.rowHeight + 8}px`;
    this.#table.ariaRowCount = String(rows.length + 1);
    this.draw();
  }

  /** @param {number} index */
  centre(index) {
    this.cursor = this.#centring = index;
    this.#resized();
  }

  /** @param {number} index */
  moveTo(index) {
    if (this.rows.length === 0) return;
    this.cursor = clamp(index, 0, this.rows.length - 1);
    this.#keepCursorInSight();
    this.#options.onMove?.(this.rows[this.cursor]);
  }

  draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = clamp(Math.floor(scrollTop / this.rowHeight) - SPARE_ROWS, 0, this.rows.length);
    const visible = this.rows.slice(first, first + Math.ceil(clientHeight / this.rowHeight) + 2 * SPARE_ROWS);
    this.#sizer.style.paddingTop = `${first * this.rowHeight}px`;
    refill(
      this.#body,
      visible.map((row, offset) => this.#rowElement(row, first + offset)),
    );
    this.#table.setAttribute("aria-activedescendant", this.#cursorId);
  }

  #resized() {
    if (this.element.clientHeight === 0) return;
    if (this.#centring !== null) {
      this.element.scrollTop = (this.#centring + 1) * this.rowHeight - this.element.clientHeight / 2;
      this.#centring = null;
    }
    this.#keepCursorInSight();
  }

  #keepCursorInSight() {
    const top = this.cursor * this.rowHeight;
    const lowest = top + 2 * this.rowHeight + 8 - this.element.clientHeight;
    if (this.cursor >= 0) this.element.scrollTop = clamp(this.element.scrollTop, lowest, top);
    this.draw();
  }

  #cursorKeys() {
    const page = () => Math.floor(this.element.clientHeight / this.rowHeight) - 1;
    return {
      ArrowDown: () => this.moveTo(this.cursor + 1),
      ArrowUp: () => this.moveTo(this.cursor - 1),
      PageDown: () => this.moveTo(this.cursor + page()),
      PageUp: () => this.moveTo(this.cursor - page()),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(this.rows.length - 1),
      Enter: () => this.cursor >= 0 && this.#options.onChoose?.(this.rows[this.cursor]),
    };
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  #rowElement(row, index) {
    const element = tableRow(this.#options.columns, row);
    element.ariaRowIndex = String(index + 2);
    element.ariaSelected = String(index === this.cursor);
    if (index === this.cursor) element.id = this.#cursorId;
    element.addEventListener("click", () => {
      // Drawing again would undo a selection of text.
      if (getSelection()?.isCollapsed === false && element.contains(getSelection()?.focusNode ?? null))
        return;
      this.cursor = index;
      this.draw();
      this.#options.onChoose?.(row);
    });
    this.#options.decorate?.(element, row);
    return element;
  }
}
