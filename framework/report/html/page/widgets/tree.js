// A listing whose rows fold, and whose sorting and filtering keep children under their parents.

import { el, onKeys } from 'page/dom.js';
import { remember } from 'page/links.js';
import { Listing } from 'page/widgets/listing.js';

/**
 * @param {import('page/widgets/listing.js').ListingOptions} options Its first column shows the tree.
 * @param {number[]} parents Each row's, or -1. Parents come before their children.
 * @param {(row: number) => string} nameOf A row's own name, without its parents'.
 * @returns {Listing}
 */
export function treeListing(options, parents, nameOf) {
  /** @type {Set<number>} */
  let folded = new Set();
  const branches = new Set(parents);
  /** @type {number[]} */
  const depths = [];
  for (const parent of parents) depths.push(parent < 0 ? 0 : depths[parent] + 1);

  /** @type {(row: number, fold: boolean) => void} */
  const setFolded = (row, fold) => {
    folded[fold ? 'add' : 'delete'](row);
    remember({ folded: [...folded].join('.') });
    listing.refresh({ row });
  };

  /** @type {(row: number) => HTMLElement} */
  const cell = (row) => {
    const twisty = el('span', { class: 'twisty' });
    if (branches.has(row)) twisty.addEventListener('click', () => setFolded(row, !folded.has(row)));
    return el('span', { style: `margin-left:${16 * depths[row]}px`, title: nameOf(row) }, twisty, nameOf(row));
  };

  /** @type {(matching: Uint32Array, sorted: Uint32Array) => number[]} */
  const arrange = (matching, sorted) => {
    const wanted = new Set();
    for (let row of matching) {
      for (; row >= 0 && !wanted.has(row); row = parents[row]) wanted.add(row);
    }
    /** @type {Map<number, number[]>} */
    const children = new Map();
    for (const row of sorted) {
      if (wanted.has(row) && !children.get(parents[row])?.push(row)) children.set(parents[row], [row]);
    }
    /** @type {(parent: number) => number[]} */
    const below = (parent) => (folded.has(parent) ? [] : children.get(parent) ?? [])
      .flatMap((row) => [row, ...below(row)]);
    return below(-1);
  };

  const [first, ...others] = options.columns;
  const listing = new Listing({
    ...options,
    columns: [{ ...first, cell }, ...others],
    arrange,
    onShow(params) {
      folded = new Set(params.get('folded')?.split('.').map(Number));
    },
    decorate(row, element) {
      element.setAttribute('aria-level', String(depths[row] + 1));
      if (branches.has(row)) element.setAttribute('aria-expanded', String(!folded.has(row)));
      options.decorate?.(row, element);
    },
  });
  const { grid } = listing;
  grid.element.setAttribute('role', 'treegrid');
  onKeys(grid.element, {
    ArrowRight: () => grid.current !== undefined && setFolded(grid.current, false),
    ArrowLeft() {
      const row = grid.current;
      if (row === undefined) return;
      if (branches.has(row) && !folded.has(row)) setFolded(row, true);
      else if (parents[row] >= 0) listing.refresh({ row: parents[row] });
    },
  });
  return listing;
}
