// A grid with its filter box, its sorting and the legend of its marks. The filter and the order are
// kept in the page's address, so that they outlive a reload and travel with a link.

import { FilterError, filterRows, parseFilter } from 'page/data/filter.js';
import { allRows, sortedRows } from 'page/data/sort.js';
import { unusualStates } from 'page/data/values.js';
import { el } from 'page/dom.js';
import { counted, plain } from 'page/format.js';
import { amendedLink, currentLink } from 'page/links.js';
import { Grid } from 'page/widgets/grid.js';
import { legend } from 'page/widgets/value.js';

/** @typedef {import('page/widgets/columns.js').Column} Column */

/**
 * @typedef {object} ListingOptions
 * @property {string} noun What a row is.
 * @property {number} rows
 * @property {Column[]} columns
 * @property {string} example Of a filter.
 * @property {string} [hint] What opening a row does.
 * @property {(row: number) => void} [onOpen]
 * @property {(row: number | undefined) => void} [onMove]
 * @property {(row: number, element: HTMLElement) => void} [decorate]
 * @property {(matching: Uint32Array, sorted: Uint32Array) => number[]} [arrange] Makes the list out
 *   of the rows that match the filter, and all of them; both are in the chosen order.
 */

export class Listing {
  /** @type {import('page/data/filter.js').Test | undefined} A further condition on the rows. */
  scope;
  /** For the view's own controls. */
  tools = el('span', { class: 'tools' });
  /** @type {Column | undefined} */
  #sortColumn;
  #descending = false;
  #status = el('output');
  #options;
  #sorted;
  #input;

  /** @param {ListingOptions} options */
  constructor(options) {
    const { noun, columns, example, hint } = options;
    this.#options = options;
    this.#sorted = allRows(options.rows);
    this.#input = el('input', {
      type: 'search', placeholder: `Filter, such as  ${example}`, 'aria-label': 'Filter', spellcheck: 'false',
    });
    this.grid = new Grid({ ...options, name: `${noun}s`, onSort: (column) => this.#sortBy(column) });
    this.#input.addEventListener('input', () => this.#changeAddress());
    this.#input.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter' || key === 'ArrowDown') this.grid.element.focus();
    });
    const states = columns.flatMap((column) => [...unusualStates(column.states ?? [])]);
    this.element = el('div', { class: 'listing' },
      el('div', { class: 'toolbar' }, this.#input, this.tools, this.#status, el('span', { class: 'hint' }, hint)),
      this.grid.element, legend(states));
    this.followAddress();
  }

  /** @returns {Record<string, string>} */
  get #state() {
    return { filter: this.#input.value, sort: this.#sortColumn ? `${this.#descending ? '-' : ''}${this.#sortColumn.title}` : '' };
  }

  /**
   * @param {URLSearchParams} params
   * @returns {boolean} Whether it has their filter and order.
   */
  isAt(params) {
    return Object.entries(this.#state).every(([key, value]) => (params.get(key) ?? '') === value);
  }

  /** @returns {void} */
  followAddress() {
    const { params } = currentLink();
    const sort = params.get('sort') ?? '';
    this.#input.value = params.get('filter') ?? '';
    this.#descending = sort.startsWith('-');
    this.#sortColumn = this.#options.columns.find(({ title }) => title === sort.replace(/^-/, ''));
    this.#sort();
    this.refresh();
  }

  /**
   * @param {number} [current] The row to keep the cursor on.
   * @returns {void}
   */
  refresh(current) {
    const { columns, rows, noun, arrange } = this.#options;
    try {
      const tests = parseFilter(this.#input.value, columns);
      const matching = filterRows(this.#sorted, this.scope ? [this.scope, ...tests] : tests);
      this.grid.show(arrange?.(matching, this.#sorted) ?? matching, current);
      this.#status.value = (matching.length < rows ? `${plain(matching.length)} of ` : '') + counted(rows, noun);
      this.#input.removeAttribute('aria-invalid');
    } catch (error) {
      if (!(error instanceof FilterError)) throw error;
      this.grid.show([]);
      this.#status.value = error.message;
      this.#input.setAttribute('aria-invalid', 'true');
    }
  }

  /**
   * Goes from a column's natural direction to the opposite one, and then to no sorting.
   * @param {Column} column
   * @returns {void}
   */
  #sortBy(column) {
    const natural = !column.ordinal;
    const again = column === this.#sortColumn;
    this.#sortColumn = again && this.#descending !== natural ? undefined : column;
    this.#descending = again ? !natural : natural;
    this.#sort();
    this.#changeAddress();
  }

  /** @returns {void} */
  #sort() {
    this.#sorted = this.#sortColumn ? sortedRows(this.#sortColumn.keys(), this.#descending) : allRows(this.#options.rows);
    this.grid.markSorted(this.#sortColumn, this.#descending);
  }

  /** @returns {void} */
  #changeAddress() {
    history.replaceState(null, '', amendedLink(this.#state));
    this.refresh();
  }
}
