import { html } from "../../dom.js";

const KEYWORDS =
  "alignas|auto|bool|break|case|catch|char|class|co_await|co_return|co_yield|const|constexpr|continue|default|delete|" +
  "do|double|else|enum|extern|false|float|for|goto|if|inline|int|long|namespace|new|noexcept|nullptr|operator|return|" +
  "short|signed|sizeof|static|struct|switch|template|this|throw|true|try|typename|unsigned|using|void|volatile|while";
const LEXEME = new RegExp(
  [
    String.raw`(?<comment>\/\/.*|\/\*.*?(?:\*\/|$))`,
    String.raw`(?<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b\d[\w.']*)`,
    String.raw`\b(?:${KEYWORDS})\b`,
  ].join("|"),
  "g",
);
/** Generated source can have lines of megabytes. */
const LONGEST_LINE = 500;

/**
 * One line of C or C++ in colour.
 * @param {string} whole
 */
export function highlighted(whole) {
  const line = whole.slice(0, LONGEST_LINE);
  /** @type {(string | HTMLElement)[]} */
  const parts = [];
  let done = 0;
  for (const { 0: text, index, groups } of line.matchAll(LEXEME)) {
    const kind = groups?.comment ? "comment" : groups?.literal ? "literal" : "keyword";
    parts.push(line.slice(done, index), html("span", kind, text));
    done = index + text.length;
  }
  return html("span", { title: line.trim() }, parts, line.slice(done));
}
