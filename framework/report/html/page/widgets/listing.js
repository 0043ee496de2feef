// A grid with its filter box, its sorting and the legend of its marks.

import { FilterError, filterRows, parseFilter } from 'page/data/filter.js';
import { allRows, sortedRows } from 'page/data/sort.js';
import { unusualStates } from 'page/data/values.js';
import { el } from 'page/dom.js';
import { counted, plain } from 'page/format.js';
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
    this.#input.addEventListener('input', () => this.refresh());
    this.#input.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter' || key === 'ArrowDown') this.grid.element.focus();
    });
    const states = columns.flatMap((column) => [...unusualStates(column.states ?? [])]);
    this.element = el('div', { class: 'listing' },
      el('div', { class: 'toolbar' }, this.#input, this.tools, this.#status, el('span', { class: 'hint' }, hint)),
      this.grid.element, legend(states));
    this.refresh();
  }

  /**
   * @param {string} filter
   * @returns {void}
   */
  setFilter(filter) {
    this.#input.value = filter;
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
    this.#sorted = this.#sortColumn ? sortedRows(column.keys(), this.#descending) : allRows(this.#options.rows);
    this.grid.markSorted(this.#sortColumn, this.#descending);
    this.refresh();
  }
}
