// The columns of a change: by how much, and as a share.

import { el } from 'page/dom.js';
import { plain, quantity } from 'page/format.js';

/** @typedef {import('page/widgets/columns.js').Column} Column */

/** @type {(number: number, text: (size: number) => string) => string} */
const signed = (number, text) => (number ? `${number < 0 ? '−' : '+'}${text(Math.abs(number))}` : text(0));

/**
 * @param {string} unit
 * @param {number} change
 * @returns {string} The class of a change that is beyond doubt. Only of time and work can it be said that more is worse.
 */
export function toneOf(unit, change) {
  return ['ns', 'count', 'bytes'].includes(unit) && change ? `change ${change > 0 ? 'worse' : 'better'}` : 'change';
}

/**
 * @param {Float64Array} changes NaN where there is none.
 * @param {string | ((row: number) => string)} unit
 * @param {(row: number) => string} tone
 * @returns {Column}
 */
export function changeColumn(changes, unit, tone) {
  const unitOf = typeof unit === 'string' ? () => unit : unit;
  return {
    title: 'Change',
    width: 100,
    unit: typeof unit === 'string' ? unit : undefined,
    unitOf,
    keys: () => changes,
    cell: (row) => !Number.isNaN(changes[row])
      && el('span', { class: tone(row) }, signed(changes[row], (size) => quantity(size, unitOf(row)))),
  };
}

/**
 * One extra workgroup in a million is not rounded away. What rose from nothing is above every share.
 * @param {string} title
 * @param {Float64Array} shares 1 is the whole.
 * @param {(row: number) => string} tone
 * @returns {Column}
 */
export function percentColumn(title, shares, tone) {
  const percents = shares.map((share) => 100 * share);
  /** @type {(size: number) => string} */
  const text = (size) => (size < 0.1 ? `${plain(Number(size.toPrecision(2)))}%` : quantity(size, '%'));
  return {
    title,
    width: 94,
    unit: '%',
    keys: () => percents,
    cell: (row) => !Number.isNaN(percents[row])
      && el('span', { class: tone(row) }, Number.isFinite(percents[row]) ? signed(percents[row], text) : 'new'),
  };
}

/**
 * @param {Float64Array} changes
 * @param {Float64Array} before NaN where there was nothing.
 * @returns {Float64Array}
 */
export function sharesOf(changes, before) {
  return changes.map((change, row) => change / Math.abs(before[row] || 0));
}
