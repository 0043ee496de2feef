// A grid with its filter box, its sorting and the legend of its marks. The filter, the order, the
// cursor and the scrolling are kept in the page's address.

import { FilterError, filterRows, parseFilter } from 'page/data/filter.js';
import { allRows, sortedRows } from 'page/data/sort.js';
import { unusualStates } from 'page/data/values.js';
import { el } from 'page/dom.js';
import { counted, plain } from 'page/format.js';
import { numberIn, remember } from 'page/links.js';
import { Grid } from 'page/widgets/grid.js';
import { leadBar } from 'page/widgets/leads.js';
import { legend } from 'page/widgets/value.js';

/** @typedef {import('page/widgets/columns.js').Column} Column */
/** @typedef {import('page/widgets/grid.js').Place} Place */

/**
 * @typedef {object} ListingOptions
 * @property {string} noun What a row is.
 * @property {number} rows
 * @property {number[]} [only] Those to list, in their first order; otherwise all.
 * @property {Column[]} columns
 * @property {import('page/widgets/columns.js').SpareColumn[]} [spares]
 * @property {import('page/data/filter.js').Texts[]} [aliases] What else a row is found by.
 * @property {string} example Of a filter.
 * @property {string} [hint] What opening a row does.
 * @property {string} [rowKey] The cursor's name in the address, where it is not "row".
 * @property {(params: URLSearchParams) => void} [onShow] Before the rows are chosen.
 * @property {(row: number) => void} [onOpen]
 * @property {(row: number | undefined) => void} [onMove] The cursor is on another row, or none.
 * @property {(row: number) => import('page/widgets/leads.js').Lead[]} [leadsOf]
 * @property {(row: number) => import('page/dom.js').Child} [describe] For the foot.
 * @property {(row: number, element: HTMLElement) => void} [decorate]
 * @property {(matching: Uint32Array, sorted: Uint32Array) => number[]} [arrange] Makes the list out
 *   of the rows that match the filter, and all of them; both are in the chosen order.
 */

export class Listing {
  /** @type {import('page/data/filter.js').Test | undefined} A further condition on the rows. */
  scope;
  /** For the view's own controls. */
  tools = el('span', { class: 'tools' });
  /** A column's title, after "-" if it descends; or "". */
  #order = '';
  /** @type {string | undefined} */
  #sortedBy;
  /** @type {number | undefined | null} The row that `onMove` knows of. */
  #announced = null;
  #latestRefresh = 0;
  #status = el('output');
  #foot = el('div', { class: 'grounds', 'aria-live': 'polite' });
  #options;
  /** Those that are shown, and the spare ones that have been asked for. */
  #columns;
  /** @type {Uint32Array} */
  #sorted = new Uint32Array();
  #input;
  #leads;

  /** @param {ListingOptions} options */
  constructor(options) {
    const { noun, columns, example, hint, describe } = options;
    this.#options = options;
    this.#columns = [...columns];
    this.#input = el('input', {
      type: 'search', placeholder: `Filter, such as  ${example}`, 'aria-label': 'Filter', spellcheck: 'false',
    });
    this.grid = new Grid({
      ...options, name: `${noun}s`, onSort: (column) => this.#sortBy(column), onPlace: (place) => this.#follow(place),
    });
    this.#leads = leadBar(this.grid.element);
    this.#input.addEventListener('input', () => this.#changeAddress());
    this.#input.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter' || key === 'ArrowDown') this.grid.element.focus();
    });
    const states = columns.flatMap((column) => [...unusualStates(column.states ?? [])]);
    this.element = el('div', { class: 'listing' },
      el('div', { class: 'toolbar' }, this.#input, this.tools, this.#status, el('span', { class: 'hint' }, hint), this.#leads.element),
      this.grid.element, describe && this.#foot, legend(states));
  }

  /**
   * Its element must be in the document.
   * @param {URLSearchParams} params
   * @returns {Promise<void>}
   */
  show(params) {
    this.#options.onShow?.(params);
    this.#input.value = params.get('filter') ?? '';
    this.#order = params.get('sort') ?? '';
    this.#announced = null;
    return this.refresh({
      row: numberIn(params, this.#options.rowKey ?? 'row'), top: numberIn(params, 'top'), left: numberIn(params, 'left') ?? 0,
    });
  }

  /**
   * @param {Place} place
   * @returns {Promise<void>}
   */
  async refresh(place = {}) {
    const request = ++this.#latestRefresh;
    const asked = `${this.#input.value} ${this.#order}`.toLowerCase();
    const due = (this.#options.spares ?? []).filter(
      ({ title }) => asked.includes(title.toLowerCase()) && !this.#columns.some((column) => column.title === title));
    if (due.length) {
      this.element.setAttribute('aria-busy', 'true');
      this.#columns.push(...await Promise.all(due.map(({ load }) => load())));
    }
    if (request !== this.#latestRefresh) return;
    this.#sort();
    this.#list(place);
    this.element.removeAttribute('aria-busy');
  }

  /**
   * @param {Place} place
   * @returns {void}
   */
  #list(place) {
    const { columns, spares = [], aliases = [], noun, arrange } = this.#options;
    const rows = this.#sorted.length;
    try {
      const tests = parseFilter(this.#input.value, {
        columns: this.#columns,
        texts: [...columns.flatMap(({ text }) => text ?? []), ...aliases],
        titles: [...columns, ...spares].map(({ title }) => title),
      });
      const matching = filterRows(this.#sorted, this.scope ? [this.scope, ...tests] : tests);
      this.#status.value = (matching.length < rows ? `${plain(matching.length)} of ` : '') + counted(rows, noun);
      this.#input.removeAttribute('aria-invalid');
      this.grid.show(arrange?.(matching, this.#sorted) ?? matching, place);
    } catch (error) {
      if (!(error instanceof FilterError)) throw error;
      this.#status.value = error.message;
      this.#input.setAttribute('aria-invalid', 'true');
      this.grid.show([], {});
    }
  }

  /**
   * @param {Place} place
   * @returns {void}
   */
  #follow({ row, top, left }) {
    if (!this.element.isConnected) return;
    const { rowKey = 'row', onMove, leadsOf, describe } = this.#options;
    const isPlain = this.grid.isAtFirstRow && rowKey === 'row';
    remember({ [rowKey]: isPlain ? '' : row ?? '', top: top || '', left: left || '' });
    if (row === this.#announced) return;
    this.#announced = row;
    this.#leads.offer(row === undefined ? [] : leadsOf?.(row) ?? []);
    this.#foot.replaceChildren((row !== undefined && describe?.(row)) || '');
    onMove?.(row);
  }

  /**
   * Goes from a column's natural direction to the opposite one, and then to no sorting.
   * @param {Column} column
   * @returns {void}
   */
  #sortBy({ title, ordinal }) {
    const orders = ordinal ? [title, `-${title}`, ''] : [`-${title}`, title, ''];
    this.#order = orders[(orders.indexOf(this.#order) + 1) % orders.length];
    this.#changeAddress();
  }

  /** @returns {void} */
  #sort() {
    if (this.#order === this.#sortedBy) return;
    const descending = this.#order.startsWith('-');
    const column = this.#columns.find(({ title }) => title === this.#order.slice(Number(descending)));
    const { rows, only } = this.#options;
    const keys = column?.keys();
    if (!keys) this.#sorted = only ? Uint32Array.from(only) : allRows(rows);
    else if (!only) this.#sorted = sortedRows(keys, descending);
    else this.#sorted = sortedRows(Float64Array.from(only, (row) => keys[row]), descending).map((place) => only[place]);
    this.#sortedBy = this.#order;
    this.grid.markSorted(column, descending);
  }

  /** @returns {void} */
  #changeAddress() {
    remember({ filter: this.#input.value, sort: this.#order });
    this.refresh();
  }
}
