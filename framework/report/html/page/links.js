// Addresses within the page, such as #events?label=3. They make the browser's Back button work.

/** @typedef {Record<string, string | number>} Params */

/**
 * @param {string} view
 * @param {Params} params
 * @returns {string}
 */
export function link(view, params = {}) {
  const query = new URLSearchParams(Object.entries(params).map(([key, value]) => [key, String(value)]));
  return `#${view}${query.size ? '?' : ''}${query}`;
}

/**
 * @param {string} view
 * @param {Params} [params]
 * @returns {void}
 */
export function go(view, params) {
  location.hash = link(view, params);
}

/** @returns {{id: string, params: URLSearchParams}} */
export function currentLink() {
  const [id, query] = location.hash.slice(1).split('?');
  return { id, params: new URLSearchParams(query) };
}

/**
 * The present address with other values of some parameters. An empty one is left out.
 * @param {Params} changes
 * @returns {string}
 */
export function amendedLink(changes) {
  const { params } = currentLink();
  const all = Object.entries({ ...Object.fromEntries(params), ...changes });
  return link(document.querySelector('main')?.dataset.view ?? '', Object.fromEntries(all.filter(([, value]) => value !== '')));
}
