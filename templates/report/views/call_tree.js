/** @import { Context } from "../data/contexts.js" */
/** @import { Profile } from "../data/profile.js" */
/** @import { Report } from "../data/report.js" */
/** @import { Column } from "../widgets/table.js" */
import { findBottomUp } from "../data/contexts.js";
import { html } from "../dom.js";
import { plural } from "../format.js";
import { adjust, go, setting, whenChanged } from "../route.js";
import { internalsSwitch, searchBox, segmented, showsInternals } from "../widgets/controls.js";
import { categoryMark, figureColumns, heapColumns, styledName } from "../widgets/figures.js";
import { asMinor, sortRows, textColumn } from "../widgets/table.js";
import { WindowedTable } from "../widgets/windowed_table.js";
import { foldedMatches, routeOrder, setRouteOrder, usualOrder } from "./functions.js";
import { absentView, whyNoPass } from "./reasons.js";

/** A context starts open if one of its children has this share. */
const HOT = 0.04;
/** Levels beyond this many are indented less, so that a deep tree keeps room for its names. */
const FULLY_INDENTED = 16;

class CallTree {
  /** @type {Set<Context>} */
  #open = new Set();
  /** @type {Set<Context> | null} While searching: what was found, and the way to it. */
  #relevant = null;
  /** @type {Set<Context>} */
  #found = new Set();
  #profile;
  #root;
  #columns;

  /** @param {Profile} profile */
  constructor(profile) {
    this.#profile = profile;
    this.#root = profile.breakdown(showsInternals()).root;
    const { self, total, calls, perCall, wait } = figureColumns(profile);
    /** @type {Column<Context>} */
    const name = textColumn("Function", ({ fn }) => fn?.name ?? "", {
      cell: (context) => this.#nameCell(context),
    });
    const heap = heapColumns(profile, (/** @type {Context} */ context) => context.heap, ", callees included");
    this.#columns = [...total, ...asMinor(self), name, ...calls, ...perCall, ...wait, ...heap];
    this.list = new WindowedTable({
      label: "Call tree",
      role: "treegrid",
      columns: this.#columns,
      onSort: setRouteOrder,
      onChoose: ({ fn }) => go({ fn: fn?.id ?? null }),
      onMove: ({ fn }) => setting("fn") && adjust({ fn: fn?.id ?? null }),
      decorate: (element, context) => {
        element.ariaLevel = String(context.depth);
        if (context.children.length > 0) element.ariaExpanded = String(this.#open.has(context));
        if (this.#found.has(context)) element.classList.add("found");
      },
      keys: {
        ArrowRight: () => this.#enter(),
        ArrowLeft: () => this.#leave(),
        "*": () => this.#openHottest(),
      },
    });
  }

  /** Starts again from the route. Returns how many contexts the search found, if there is one. */
  reset() {
    const breakdown = this.#profile.breakdown(showsInternals());
    const inverted = setting("shape") === "up";
    this.#root = inverted ? breakdown.invertedRoot : breakdown.root;
    this.#open.clear();
    this.#found.clear();
    this.#relevant = null;
    this.list.cursor = -1;
    this.list.element.scrollTop = 0;
    if (setting("q").trim()) {
      const wanted = this.#profile.search(setting("q"));
      this.#reveal(
        inverted
          ? findBottomUp(this.#root, breakdown.contexts, wanted)
          : new Set(breakdown.contexts.filter(({ fn }) => wanted.has(fn))),
      );
      return this.#found.size;
    }
    for (const { parent, total, depth } of inverted ? this.#root.children : breakdown.contexts) {
      const hot = this.#profile.sampled ? total >= HOT * this.#profile.total : depth <= 3;
      if (parent && hot) this.#open.add(parent);
    }
    return null;
  }

  draw() {
    const order = routeOrder(usualOrder(this.#profile, "Total"));
    const cursor = this.list.rows[this.list.cursor];
    /** @type {Context[]} */
    const rows = [];
    /** @type {[Context, boolean][]} With whether the search limits its children. */
    const pending = [[this.#root, this.#relevant !== null]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [context, limited] = next;
      if (context.parent) rows.push(context);
      if (context.parent && !this.#open.has(context)) continue;
      const children = context.children.filter((child) => !limited || this.#relevant?.has(child));
      for (const child of sortRows(children, this.#columns, order).reverse()) {
        pending.push([child, limited && !this.#found.has(child)]);
      }
    }
    this.list.showOrder(order);
    this.list.show(rows, rows.indexOf(cursor));
  }

  /** @param {Set<Context>} found */
  #reveal(found) {
    this.#found = found;
    for (const context of this.#found) {
      for (let above = context.parent; above && !this.#open.has(above); above = above.parent)
        this.#open.add(above);
    }
    this.#relevant = new Set([...this.#found, ...this.#open]);
  }

  /** @param {Context} context */
  #nameCell(context) {
    const levels = context.depth - 1;
    const indent = Math.min(levels, FULLY_INDENTED) + Math.max(levels - FULLY_INDENTED, 0) / 3;
    const onclick = (/** @type {MouseEvent} */ event) => {
      event.stopPropagation();
      if (!this.#open.delete(context)) this.#open.add(context);
      this.draw();
    };
    const twisty = html("i", { class: "twisty", style: `--levels: ${indent}`, onclick });
    return html(
      "div",
      "one-line",
      twisty,
      categoryMark(context.category),
      styledName(context.fn?.name ?? ""),
    );
  }

  #enter() {
    const context = this.list.rows[this.list.cursor];
    if (!context?.children.length) return;
    if (this.#open.has(context)) return this.list.moveTo(this.list.cursor + 1);
    this.#open.add(context);
    this.draw();
  }

  #leave() {
    const context = this.list.rows[this.list.cursor];
    if (context?.children.length && this.#open.delete(context)) this.draw();
    else if (context?.parent?.parent) this.list.moveTo(this.list.rows.indexOf(context.parent));
  }

  #openHottest() {
    let context = this.list.rows[this.list.cursor];
    for (
      ;
      context?.children.length;
      context = context.children.reduce((a, b) => (b.total > a.total ? b : a))
    ) {
      this.#open.add(context);
    }
    this.draw();
  }
}

/** @param {Report} report */
export function callTreeView(report) {
  const { profile } = report;
  if (!profile?.functions.length) return absentView("No call tree", whyNoPass(report, "samples"));

  const tree = new CallTree(profile);
  const tally = html("span", { class: "muted", role: "status" });
  const shapes = segmented("Shape", "shape", [
    ["", "Top down"],
    ["up", "Bottom up", !profile.sampled && !profile.facts.heap && "Nothing was sampled."],
  ]);
  const reset = whenChanged(["shape", "internals", "q"], () => {
    const found = tree.reset();
    tally.textContent = found === null ? "" : `Found in ${plural(found, "place")}${foldedMatches(profile)}`;
  });
  const update = whenChanged(["shape", "internals", "q", "sort", "reversed"], () => {
    reset();
    tree.draw();
  });
  const end = html("div", "end", tally, searchBox("Search"));
  const toolbar = html("div", "toolbar", shapes, profile.hasInternals && internalsSwitch(), end);
  return { element: html("div", "pane", toolbar, tree.list.element), update };
}
