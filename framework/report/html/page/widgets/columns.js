// The kinds of column that a grid can have.

import { shownCounters } from 'page/data/report.js';
import { textKeys } from 'page/data/sort.js';
import { el } from 'page/dom.js';
import { plain } from 'page/format.js';
import { colorOf } from 'page/theme.js';
import { valueNode } from 'page/widgets/value.js';

/**
 * @typedef {object} Column
 * @property {string} title Also its name in a filter.
 * @property {number} width In pixels. Columns of text share any that are left over.
 * @property {(row: number) => import('page/dom.js').Child} cell
 * @property {() => Float64Array} keys What it sorts by, and what a filter compares.
 * @property {string} [unit]
 * @property {(row: number) => string} [unitOf] Where its rows differ in their units.
 * @property {string} [description]
 * @property {{ids: Float64Array, texts: string[]}} [text] For a column of text.
 * @property {Uint16Array} [states] For a column of values.
 * @property {boolean} [ordinal] Its numbers are places, not amounts, so it first sorts upwards.
 */

/** @type {(title: string, least: number) => number} */
const widthFor = (title, least) => Math.max(least, 7 * title.length + 34);

/**
 * @param {string} title
 * @param {Float64Array} numbers
 * @returns {Column}
 */
export function countColumn(title, numbers) {
  return { title, width: widthFor(title, 86), cell: (row) => plain(numbers[row]), keys: () => numbers };
}

/**
 * @param {string} title
 * @param {Float64Array} numbers
 * @returns {Column}
 */
export function ordinalColumn(title, numbers) {
  return { title, width: widthFor(title, 74), ordinal: true, cell: (row) => String(numbers[row]), keys: () => numbers };
}

/**
 * @param {string} title
 * @param {Float64Array} ids
 * @param {string[]} texts By id.
 * @param {number} width
 * @returns {Column}
 */
export function textColumn(title, ids, texts, width) {
  return {
    title,
    width,
    ordinal: true,
    text: { ids, texts },
    cell: (row) => el('span', { title: texts[ids[row]] }, texts[ids[row]]),
    keys: () => textKeys(ids, texts),
  };
}

/**
 * @param {{name: string, unit: string, description?: string}} counter
 * @param {import('page/data/values.js').Values} values
 * @returns {Column}
 */
export function valueColumn({ name, unit, description }, values) {
  return {
    title: name,
    width: widthFor(name, 104),
    unit,
    description,
    states: values.states,
    cell: (row) => valueNode(values, row, unit),
    keys: () => values.numbers,
  };
}

/**
 * @param {number} percent
 * @param {string} name Chooses the colour.
 * @returns {HTMLElement}
 */
export function bar(percent, name) {
  return el('span', { class: 'bar' },
    el('span', { style: `width:${Math.min(100, percent || 0)}%;background:${colorOf(name)}` }));
}

/**
 * @param {import('page/data/values.js').Values} shares
 * @param {(row: number) => string} nameOf
 * @returns {Column}
 */
export function shareColumn(shares, nameOf) {
  return {
    ...valueColumn({ name: 'Share', unit: '%', description: "Of the adapter's time" }, shares),
    width: 190,
    cell: (row) => el('span', { class: 'share' }, bar(shares.numbers[row], nameOf(row)), valueNode(shares, row, '%')),
  };
}

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @param {import('page/data/table.js').Table} table
 * @returns {Promise<Column[]>} One for each counter that the user has chosen.
 */
export async function counterColumns(adapter, table) {
  return (await shownCounters(adapter, table)).map(({ counter, values }) => valueColumn(counter, values));
}

/** @typedef {{title: string, load: () => Promise<Column>}} SpareColumn One to filter or sort by, which is not shown. */

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @param {import('page/data/table.js').Table} table
 * @returns {SpareColumn[]} One for each of the other counters.
 */
export function spareColumns({ counters, shown }, table) {
  return counters.flatMap((counter, index) => (shown.includes(index)
    ? [] : [{ title: counter.name, load: async () => valueColumn(counter, await table.values(index)) }]));
}
