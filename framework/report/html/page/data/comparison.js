// The document "comparison", which ../../comparison.c writes: the rows of `gputally diff`.

import { report } from 'page/data/report.js';

/**
 * @typedef {'same' | 'higher' | 'lower' | 'within_noise' | 'inconclusive' | 'added' | 'removed'
 *   | 'missing'} Trend
 *
 * @typedef {object} Difference Pairs have the base run's first.
 * @property {[number, number]} numbers
 * @property {[number, number]} states
 * @property {Trend} trend
 * @property {number} change
 * @property {number | null} margin Null where there are too few repeats to say.
 * @property {string} why Why nothing can be concluded, or "".
 *
 * @typedef {object} Item An adapter's total, a label, or a pipeline under a label.
 * @property {string} name
 * @property {string} formerName
 * @property {string} label Its path.
 * @property {number} depth An item is followed by all that is inside it.
 * @property {[boolean, boolean]} present
 * @property {boolean} shaderChanged
 * @property {Record<string, Difference | undefined>} differences By counter.
 *
 * @typedef {object} Comparison
 * @property {{name: string, command: string, date: string, repeats: number}[]} runs
 * @property {string[]} cautions
 * @property {string[]} noise How much there is, and the smallest change that is seen.
 * @property {string} method
 * @property {number} confidence
 * @property {Record<string, string>} units By counter.
 * @property {Item[]} items
 */

export const comparison = /** @type {Comparison | undefined} */ (report.documents.comparison);

/**
 * @param {Item[]} items
 * @returns {number[]} The index of each one's parent, or -1.
 */
export function parentsOf(items) {
  /** @type {number[]} */
  const open = [];
  return items.map(({ depth }, index) => {
    open[depth] = index;
    return open[depth - 1] ?? -1;
  });
}

/**
 * @param {Difference | undefined} difference
 * @returns {boolean} Whether it is beyond doubt.
 */
export function isChange(difference) {
  return ['higher', 'lower', 'added', 'removed'].includes(difference?.trend ?? '');
}
