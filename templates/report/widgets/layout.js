/** @import { Child } from "../dom.js" */
import { html } from "../dom.js";

/** The same width as in the style sheets. */
export function isPhone() {
  return innerWidth <= 700;
}

/**
 * Our own sentences mark commands with backticks.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/**
 * @param {string} title
 * @param {Child | Child[]} aside beside the title
 * @param {(Child | Child[])[]} content
 */
export function section(title, aside, ...content) {
  return html(
    "section",
    {},
    html("header", {}, html("h2", {}, title), html("div", "aside", aside)),
    ...content,
  );
}

/** @param {string} text */
export function note(text) {
  return html("p", "note", prose(text));
}

/**
 * What stands in place of data that is not there.
 * @param {string} title
 * @param {string} reason
 */
export function absent(title, reason) {
  return html("div", "absent", html("strong", {}, title), html("p", {}, prose(reason)));
}

/**
 * A list of warnings. Beyond its first line a long one, such as a compiler's output, starts folded.
 * @param {string[]} texts
 */
export function warnings(texts) {
  const item = (/** @type {string} */ text) => {
    const [first, ...rest] = text.trim().split("\n");
    if (rest.length === 0) return html("li", {}, prose(first));
    return html(
      "li",
      {},
      html("details", {}, html("summary", {}, prose(first)), html("pre", {}, rest.join("\n"))),
    );
  };
  return texts.length > 0 && html("ul", { class: "warnings", "aria-label": "Warnings" }, texts.map(item));
}

/** @param {([string, Child | Child[]] | false | null | undefined)[]} entries */
export function factList(entries) {
  const items = entries.map(
    (entry) => entry && html("div", {}, html("dt", {}, entry[0]), html("dd", {}, entry[1])),
  );
  return html(
    "dl",
    "facts",
    items.filter((item) => item instanceof Node),
  );
}

/**
 * A figure with its name above and remarks below.
 * @param {string} name
 * @param {Child | Child[]} value
 * @param {(Child | Child[])[]} remarks
 */
export function stat(name, value, ...remarks) {
  const lines = remarks.filter(Boolean).map((remark) => html("div", "remark", remark));
  return html("div", "stat", html("div", "label", name), html("div", "value", value), lines);
}

/**
 * @param {string} text
 * @param {string} [tone] good, bad or warn
 */
export function badge(text, tone = "") {
  return html("span", `badge ${tone}`, text);
}

/** @param {([swatch: string, text: string] | false | null)[]} entries the swatch is a class */
export function legend(entries) {
  const items = entries.map((entry) => entry && html("span", {}, html("i", `swatch ${entry[0]}`), entry[1]));
  return html("div", "legend", items);
}

/** @param {(Child | Child[])[]} content */
export function scrollingPage(...content) {
  return html("div", "page", html("div", "column", ...content));
}

/** @param {string} text */
export function muted(text) {
  return html("span", "muted", text);
}
