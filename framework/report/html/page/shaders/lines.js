// Lines of code with a cursor. All are in the document, so that they can be searched and copied, but
// the browser lays out only the chunks in sight. The numbers beside them are no part of their text.

import { el, onKeys } from 'page/dom.js';
import { numberIn, remember } from 'page/links.js';

/** Also in ../styles/shaders.css. */
const LINE_HEIGHT = 19;
const CHUNK_LINES = 100;

/**
 * @typedef {object} LinesOptions
 * @property {string} name For screen readers.
 * @property {string} key The address has the cursor as KEY, and the first line in sight as KEY.top.
 * @property {string} heading Over the numbers, and as wide as they are.
 * @property {{numbers: string, text: string, kind?: string}[]} lines
 * @property {(index: number) => HTMLElement | undefined} [above] What goes before a line.
 * @property {(index: number) => void} onChoose The user has moved the cursor.
 */

export class Lines {
  /** -1 until there is one. */
  cursor = -1;
  /** @type {HTMLElement[]} */
  #marked = [];
  #lines;
  #options;

  /** @param {LinesOptions} options */
  constructor(options) {
    const { name, heading, lines, above } = options;
    this.#options = options;
    this.#lines = lines.map(({ numbers, text, kind }) => el('div', { 'data-numbers': numbers, class: kind }, text || '\n'));
    this.scroller = el('div', { class: 'code', tabindex: 0, role: 'group', 'aria-label': name });
    for (let first = 0; first < lines.length; first += CHUNK_LINES) {
      const parts = this.#lines.slice(first, first + CHUNK_LINES).flatMap((line, step) => [above?.(first + step) ?? [], line].flat());
      this.scroller.append(el('div', { style: `contain-intrinsic-height: auto ${parts.length * LINE_HEIGHT}px` }, ...parts));
    }
    this.element = el('div', { class: 'lines', style: `--numbers:${heading.length + 1}ch` }, el('small', {}, heading), this.scroller);
    this.#listen();
  }

  /**
   * Its element must be in the document.
   * @param {URLSearchParams} params
   * @returns {void}
   */
  restore(params) {
    const { key } = this.#options;
    const [cursor, top] = [numberIn(params, key), numberIn(params, `${key}.top`)];
    if (cursor !== undefined) this.point(cursor);
    if (cursor !== undefined || top !== undefined) this.#scrollTo(top ?? 0, top ? 'start' : 'end');
    remember({ [`${key}.top`]: top ?? '' });
  }

  /**
   * Moves the cursor, and keeps it in sight.
   * @param {number} index
   * @returns {void}
   */
  point(index) {
    this.#lines[this.cursor]?.removeAttribute('aria-current');
    const isNear = Math.abs(index - this.cursor) === 1;
    this.cursor = Math.max(0, Math.min(this.#lines.length - 1, index));
    const line = this.#lines[this.cursor];
    line?.setAttribute('aria-current', 'true');
    this.#scrollTo(this.cursor, isNear || this.#isInSight(line) ? 'nearest' : 'center');
    remember({ [this.#options.key]: this.cursor });
  }

  /**
   * The same, as the user's doing.
   * @param {number} index
   * @returns {void}
   */
  choose(index) {
    if (!this.#lines.length) return;
    this.point(index);
    this.scroller.focus({ preventScroll: true });
    this.#options.onChoose(this.cursor);
  }

  /**
   * @param {number[]} indexes Those that bear on what was chosen.
   * @returns {void}
   */
  mark(indexes) {
    for (const line of this.#marked) line.classList.remove('related');
    this.#marked = indexes.map((index) => this.#lines[index]);
    for (const line of this.#marked) line.classList.add('related');
  }

  /**
   * A chunk's height is a guess until it is laid out, so those around the line must be first.
   * @param {number} index
   * @param {ScrollLogicalPosition} block
   * @returns {void}
   */
  #scrollTo(index, block) {
    for (const step of [-CHUNK_LINES, 0, CHUNK_LINES]) {
      this.#lines[Math.min(index + step, this.#lines.length - 1)]?.parentElement?.classList.add('laid-out');
    }
    this.#lines[index]?.scrollIntoView({ block });
  }

  /**
   * @param {HTMLElement | undefined} line
   * @returns {boolean}
   */
  #isInSight(line) {
    if (!line) return false;
    const [inner, outer] = [line, this.scroller].map((each) => each.getBoundingClientRect());
    return inner.bottom > outer.top && inner.top < outer.bottom;
  }

  /** @returns {number} The first line in sight. */
  get #top() {
    const edge = this.scroller.getBoundingClientRect().top + 1;
    /** @type {(element: Element) => boolean} */
    const reaches = (element) => element.getBoundingClientRect().bottom > edge;
    const first = CHUNK_LINES * Math.max(0, [...this.scroller.children].findIndex(reaches));
    return first + Math.max(0, this.#lines.slice(first, first + CHUNK_LINES).findIndex(reaches));
  }

  /** @returns {void} */
  #listen() {
    const { scroller } = this;
    scroller.addEventListener('scroll', () => scroller.isConnected && remember({ [`${this.#options.key}.top`]: this.#top || '' }));
    scroller.addEventListener('click', ({ target }) => {
      const index = this.#lines.indexOf(/** @type {HTMLDivElement} */ (target));
      if (index >= 0 && getSelection()?.isCollapsed) this.choose(index);
    });
    // A cursor that has been scrolled out of sight starts again from what is in sight.
    /** @type {(step: number) => void} */
    const move = (step) => (this.#isInSight(this.#lines[this.cursor])
      ? this.choose(this.cursor + step) : this.choose(this.#top + (Math.abs(step) > 1 ? step : 0)));
    const pageLines = () => Math.max(2, Math.floor(scroller.clientHeight / LINE_HEIGHT) - 1);
    onKeys(scroller, {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(pageLines()),
      PageUp: () => move(-pageLines()),
      Home: () => this.choose(0),
      End: () => this.choose(Infinity),
    });
  }
}
