// C++ names are long, and what tells them apart is in the middle.

const TOKEN = /operator(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?)|\(anonymous namespace\)|::|->|[<>(){}[\]]/g;
const LONGEST_TEMPLATE_ARGUMENTS = 28;

/**
 * Long template argument lists become "<…>".
 * @param {string} name
 * @param {number} longest
 */
function elideTemplates(name, longest) {
  let result = "";
  let copied = 0;
  let opened = 0;
  let depth = 0;
  for (const { 0: token, index } of name.matchAll(TOKEN)) {
    if (token === "<" && depth++ === 0) opened = index + 1;
    if (token === ">" && depth > 0 && --depth === 0 && index - opened > longest) {
      result += `${name.slice(copied, opened)}…`;
      copied = index;
    }
  }
  return result + name.slice(copied);
}

/**
 * Splits "ns::Type::method<T>(int) const" into "ns::Type::", "method" and the rest.
 * @param {string} name
 */
function split(name) {
  let start = 0;
  let end = -1;
  let depth = 0;
  for (const { 0: token, index } of name.matchAll(TOKEN)) {
    if (token === "::" && depth === 0) [start, end] = [index + 2, -1];
    if (token.length > 1) continue;
    if (depth === 0 && end < 0 && index > start && "<(".includes(token)) end = index;
    depth = Math.max(0, depth + ("<({[".includes(token) ? 1 : -1));
  }
  if (end < 0) end = name.length;
  return { scope: name.slice(0, start), base: name.slice(start, end), rest: name.slice(end) };
}

/**
 * The parts of a name for a line of a table. A long scope loses its templates, then its outer names.
 * @param {string} name
 * @param {number} longestScope
 */
export function nameParts(name, longestScope) {
  const parts = split(name.length > 64 ? elideTemplates(name, LONGEST_TEMPLATE_ARGUMENTS) : name);
  if (parts.scope.length <= longestScope) return parts;
  const scopes = elideTemplates(parts.scope, 1).split("::");
  const whole = scopes.length;
  while (scopes.length > 1 && scopes.join("::").length > longestScope) scopes.shift();
  return { ...parts, scope: (scopes.length < whole ? "…" : "") + scopes.join("::") };
}

/**
 * The most of a name that fits in so many characters. Parameters go first, then templates, then scopes.
 * @param {string} name
 * @param {number} room
 */
export function fitName(name, room) {
  if (name.length <= room) return name;
  const { scope, base } = split(elideTemplates(name, 1));
  const scopes = scope.split("::").slice(0, -1);
  while (scopes.length > 0 && scopes.join("::").length + 2 + base.length > room) scopes.shift();
  const fitted = [...scopes, base].join("::");
  return fitted.length <= room ? fitted : `${fitted.slice(0, room - 1)}…`;
}

/**
 * A test for names: all the words of the query, in any case.
 * @param {string} query
 */
export function nameMatcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (/** @type {string} */ name) => {
    const lower = name.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}

/**
 * The name of a thread or a counter, which in a job each rank may have.
 * @param {string} name
 * @param {number | null} [rank]
 */
export function withRank(name, rank) {
  return typeof rank === "number" ? `rank ${rank}: ${name}` : name;
}
