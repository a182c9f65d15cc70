// All that the reader has chosen is in the address, as "#view?key=value", so every state has a link.

/** @typedef {Record<string, string | number | null>} Changes An empty or null value removes its key. */

/** @type {(() => void)[]} */
const listeners = [];
let announced = location.hash;

function parse() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view, settings: new URLSearchParams(query) };
}

function announce() {
  if (announced === location.hash) return;
  announced = location.hash;
  for (const listener of listeners) listener();
}
addEventListener("hashchange", announce);

export function currentView() {
  return parse().view;
}

/** @param {string} key */
export function setting(key) {
  return parse().settings.get(key) ?? "";
}

/**
 * @param {string} view
 * @param {URLSearchParams} settings
 * @param {Changes} changes
 */
function address(view, settings, changes) {
  // A line belongs to the function that it was chosen with.
  if ("fn" in changes && String(changes.fn) !== settings.get("fn")) settings.delete("line");
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") settings.delete(key);
    else settings.set(key, String(value));
  }
  return settings.size > 0 ? `#${view}?${settings}` : `#${view}`;
}

export function currentSettings() {
  return parse().settings;
}

/**
 * A link to a view. It keeps the settings that all views share.
 * @param {string} view
 * @param {Changes} [changes]
 * @param {URLSearchParams} [earlier] settings of that view to go back to
 */
export function linkTo(view, changes = {}, earlier = undefined) {
  return address(view, new URLSearchParams(earlier), {
    theme: setting("theme"),
    internals: setting("internals"),
    ...changes,
  });
}

/**
 * A link to this view with some settings changed.
 * @param {Changes} changes
 */
export function linkWith(changes) {
  const { view, settings } = parse();
  return address(view, settings, changes);
}

/**
 * Changes settings as a step that Back undoes.
 * @param {Changes} changes
 */
export function go(changes) {
  location.hash = linkWith(changes);
  announce();
}

/**
 * Changes settings in place, for typing and the like.
 * @param {Changes} changes
 */
export function adjust(changes) {
  location.replace(linkWith(changes));
  announce();
}

/** @param {() => void} listener */
export function onRoute(listener) {
  listeners.push(listener);
}

/**
 * Wraps an action so that it runs only if one of the settings has changed since it last ran.
 * @param {string[]} keys
 * @param {() => void} action
 */
export function whenChanged(keys, action) {
  /** @type {string | undefined} */
  let last;
  return () => {
    const now = JSON.stringify(keys.map(setting));
    if (now === last) return;
    last = now;
    action();
  };
}

/**
 * A listener that follows a link by changing settings. A link's `href` is made once; settings move on.
 * @param {Changes} changes
 */
export function goOnClick(changes) {
  return (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    go(changes);
  };
}
