// The page's address, such as #events?label=3&filter=blur&theme=dark. It holds the whole state of a
// view, which so outlives a reload, travels with a link, and comes back with the browser's Back.

/** @typedef {Record<string, string | number>} Params An empty value is none. */
/** @typedef {{id: string, params: URLSearchParams}} Address */

/** They belong to no one view: they go along to the next, and Back does not undo them. */
const SETTINGS = ['theme', 'counters'];
/** Browsers refuse more than 100 changes of the address in 10 s. */
const [WRITE_INTERVAL_MS, MOST_WRITES_AT_ONCE] = [200, 30];

/** @type {Address} */
let address = { id: '', params: new URLSearchParams() };
/** @type {Record<string, string>} By view: the address that it was left at. */
let leftAt = history.state?.leftAt ?? {};
let isArriving = true;
let written = '';
let nextWriteMs = -Infinity;
/** @type {number | undefined} */
let delayedWrite;

/** @type {(id: string, params: Params) => string} */
function format(id, params) {
  const query = new URLSearchParams(Object.entries(params).flatMap(([key, value]) => (value === '' ? [] : [[key, String(value)]])));
  return `#${id}${query.size ? '?' : ''}${query}`;
}

/** @returns {void} */
function write() {
  clearTimeout(delayedWrite);
  delayedWrite = undefined;
  // Otherwise the browser has gone on to another address, and is about to say so.
  if (location.hash !== written) return;
  history.replaceState({ leftAt }, '', format(address.id, Object.fromEntries(address.params)));
  written = location.hash;
  nextWriteMs = Math.max(nextWriteMs, performance.now() - MOST_WRITES_AT_ONCE * WRITE_INTERVAL_MS) + WRITE_INTERVAL_MS;
}

/** @returns {void} */
function flush() {
  if (delayedWrite !== undefined) write();
}

addEventListener('click', flush, { capture: true });
addEventListener('blur', flush);

/**
 * @param {string} view
 * @param {Params} params
 * @returns {string} A link to a view of the present adapter.
 */
export function link(view, params = {}) {
  return format(view, { adapter: address.params.get('adapter') ?? '', ...params });
}

/**
 * @param {Params} changes
 * @returns {string} A link to the present view, with other values of some parameters.
 */
export function amendedLink(changes) {
  const own = [...address.params].filter(([key]) => !SETTINGS.includes(key));
  return format(address.id, { ...Object.fromEntries(own), ...changes });
}

/**
 * @param {string} view
 * @returns {string} A link to it as it was left.
 */
export function linkBackTo(view) {
  return view === address.id ? location.hash : leftAt[view] ?? link(view);
}

/**
 * @param {string} target A link.
 * @returns {void}
 */
export function go(target) {
  flush();
  location.hash = target;
}

/** @returns {URLSearchParams} A copy of the present ones. */
export function currentParams() {
  return new URLSearchParams(address.params);
}

/**
 * @param {URLSearchParams} params
 * @param {string} key
 * @returns {number | undefined} Only a whole number, from 0.
 */
export function numberIn(params, key) {
  const text = params.get(key) ?? '';
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

/**
 * Changes the address in place, with no new step for Back. A view that is being left cannot.
 * @param {Params} changes
 * @returns {void}
 */
export function remember(changes) {
  const before = String(address.params);
  for (const [key, value] of Object.entries(changes)) {
    if (isArriving && !SETTINGS.includes(key)) continue;
    if (value === '') address.params.delete(key);
    else address.params.set(key, String(value));
  }
  if (String(address.params) === before) return;
  if (performance.now() >= nextWriteMs) write();
  else delayedWrite ??= setTimeout(write, WRITE_INTERVAL_MS);
}

/**
 * Takes in the browser's address. Call `settle` once its view is there.
 * @returns {Address}
 */
export function arrive() {
  const left = address;
  const [, id, query] = /^#?([^?]*)(.*)/.exec(written = location.hash) ?? [];
  const params = new URLSearchParams(query);
  if (left.id) {
    const isSameAdapter = params.get('adapter') === left.params.get('adapter');
    leftAt = isSameAdapter ? { ...leftAt, [left.id]: amendedLink({}) } : {};
    for (const key of SETTINGS.filter((each) => history.state || !params.has(each))) {
      const value = left.params.get(key);
      if (value) params.set(key, value);
      else params.delete(key);
    }
  }
  isArriving = true;
  return address = { id, params };
}

/**
 * @param {string} view The one that is shown, whichever was asked for.
 * @returns {void}
 */
export function settle(view) {
  address.id = view;
  isArriving = false;
  write();
}
