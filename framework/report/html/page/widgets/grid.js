// A table of any length. Only the rows in sight exist as elements.

import { el, onKeys } from 'page/dom.js';

/** @typedef {import('page/widgets/columns.js').Column} Column */

const ROW_HEIGHT = 28;
const HEAD_HEIGHT = 34;
/** Browsers cap an element's height, so longer lists scroll by less than a row's height a row. */
const TALLEST = 8e6;

let gridCount = 0;

/**
 * @typedef {object} Place
 * @property {number} [row] The one under the cursor.
 * @property {number} [top] How many rows are above those in sight.
 * @property {number} [left] Likewise in pixels.
 *
 * @typedef {object} GridOptions
 * @property {string} name For screen readers.
 * @property {Column[]} columns
 * @property {(column: Column) => void} onSort
 * @property {(row: number) => void} [onOpen] Enter, or a double click.
 * @property {(place: Place) => void} onPlace The cursor or the scrolling may have changed.
 * @property {(row: number, element: HTMLElement) => void} [decorate]
 */

export class Grid {
  /** @type {ArrayLike<number>} */
  #rows = [];
  #first = 0;
  #cursor = 0;
  #ownScrollTop = -1;
  #cursorId = `grid-cursor-${gridCount++}`;
  #body = el('tbody');
  #extent = el('div');
  #options;
  #headings;

  /** @param {GridOptions} options */
  constructor(options) {
    const { name, columns } = options;
    this.#options = options;
    this.#headings = columns.map((column) => {
      const sorter = el('button', { type: 'button', title: column.description || undefined }, column.title);
      sorter.addEventListener('click', () => options.onSort(column));
      return el('th', { class: column.text ? 'text' : undefined, style: `width:${column.width}px` }, sorter);
    });
    const width = columns.reduce((sum, column) => sum + column.width, 0);
    this.#extent.style.minWidth = `${width}px`;
    this.#extent.append(el('table', { role: 'presentation' },
      el('thead', {}, el('tr', { role: 'row', 'aria-rowindex': 1 }, ...this.#headings)), this.#body));
    for (const heading of this.#headings) heading.setAttribute('role', 'columnheader');
    this.element = el('div', { class: 'grid', tabindex: 0, role: 'grid', 'aria-label': name }, this.#extent);
    this.#listen();
  }

  /** @returns {number | undefined} The row under the cursor. */
  get current() {
    return this.#rows[this.#cursor];
  }

  /**
   * @param {Uint32Array | number[]} rows Those to list, in order.
   * @param {Place} place With no row the cursor is at the top, and with no `top` it is in sight.
   * @returns {void}
   */
  show(rows, { row, top, left }) {
    this.#rows = rows;
    this.#extent.style.height = `${Math.min(TALLEST, HEAD_HEIGHT + (rows.length + 1) * ROW_HEIGHT)}px`;
    this.element.setAttribute('aria-rowcount', String(rows.length + 1));
    if (left !== undefined) this.element.scrollLeft = left;
    this.#cursor = row === undefined ? 0 : Math.max(0, rows.indexOf(row));
    if (top === undefined) this.#moveTo(this.#cursor);
    else this.#scrollTo(top);
  }

  /** @returns {boolean} */
  get isAtFirstRow() {
    return this.#cursor === 0;
  }

  /**
   * @param {Column | undefined} sorted
   * @param {boolean} descending
   * @returns {void}
   */
  markSorted(sorted, descending) {
    this.#options.columns.forEach((column, index) => {
      const order = descending ? 'descending' : 'ascending';
      this.#headings[index].setAttribute('aria-sort', column === sorted ? order : 'none');
    });
  }

  /** @returns {number} */
  get #pageRows() {
    return Math.max(1, Math.floor((this.element.clientHeight - HEAD_HEIGHT) / ROW_HEIGHT));
  }

  /** @returns {number} */
  get #lastFirst() {
    return Math.max(0, this.#rows.length - this.#pageRows);
  }

  /** @returns {number} */
  get #scrollRange() {
    return Math.max(1, this.element.scrollHeight - this.element.clientHeight);
  }

  /** @returns {void} */
  #listen() {
    const { element } = this;
    element.addEventListener('scroll', () => {
      if (element.scrollTop === this.#ownScrollTop) return this.#markCursor();
      this.#ownScrollTop = -1;
      this.#first = Math.min(this.#lastFirst, Math.round(element.scrollTop / this.#scrollRange * this.#lastFirst));
      this.#render();
    });
    new ResizeObserver(() => {
      if (!element.clientHeight) return;
      if (this.#body.querySelector('[aria-selected=true]')) this.#moveTo(this.#cursor);
      else this.#scrollTo(this.#first);
    }).observe(element);
    const open = () => this.current !== undefined && this.#options.onOpen?.(this.current);
    // A heading may have the focus, and would take the next Enter.
    /** @type {(place: number) => void} */
    const walkTo = (place) => {
      element.focus();
      this.#moveTo(place);
    };
    onKeys(element, {
      ArrowDown: () => walkTo(this.#cursor + 1),
      ArrowUp: () => walkTo(this.#cursor - 1),
      PageDown: () => walkTo(this.#cursor + this.#pageRows),
      PageUp: () => walkTo(this.#cursor - this.#pageRows),
      Home: () => walkTo(0),
      End: () => walkTo(this.#rows.length - 1),
    });
    element.addEventListener('keydown', (event) => event.key === 'Enter' && event.target === element && open());
    this.#body.addEventListener('click', (event) => {
      const line = /** @type {Element} */ (event.target).closest('tr');
      if (!line?.isConnected) return;
      this.#cursor = this.#first + line.sectionRowIndex;
      this.#markCursor();
    });
    this.#body.addEventListener('dblclick', open);
  }

  /**
   * @param {number} place
   * @returns {void}
   */
  #moveTo(place) {
    this.#cursor = Math.max(0, Math.min(this.#rows.length - 1, place));
    this.#scrollTo(Math.max(this.#cursor - this.#pageRows + 1, Math.min(this.#first, this.#cursor)));
  }

  /**
   * @param {number} first
   * @returns {void}
   */
  #scrollTo(first) {
    this.#first = Math.min(this.#lastFirst, first);
    this.element.scrollTop = this.#first / Math.max(1, this.#lastFirst) * this.#scrollRange;
    this.#ownScrollTop = this.element.scrollTop;
    this.#render();
  }

  /** @returns {void} */
  #render() {
    const { columns, decorate } = this.#options;
    const lines = [];
    for (let place = this.#first; place < Math.min(this.#rows.length, this.#first + this.#pageRows); place++) {
      const row = this.#rows[place];
      const line = el('tr', { role: 'row', 'aria-rowindex': place + 2 }, ...columns.map(
        (column) => el('td', { role: 'gridcell', class: column.text ? 'text' : undefined }, column.cell(row))));
      decorate?.(row, line);
      lines.push(line);
    }
    this.#body.replaceChildren(...lines);
    this.#markCursor();
  }

  /** @returns {void} */
  #markCursor() {
    for (const line of this.#body.rows) {
      const here = this.#first + line.sectionRowIndex === this.#cursor;
      line.setAttribute('aria-selected', String(here));
      line.id = here ? this.#cursorId : '';
    }
    this.element.setAttribute('aria-activedescendant', this.#cursorId);
    this.#options.onPlace({ row: this.current, top: this.#first, left: Math.round(this.element.scrollLeft) });
  }
}
