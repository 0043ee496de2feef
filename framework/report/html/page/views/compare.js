// Two runs side by side, one counter at a time, matched and judged as `gputally diff` does it.

import { comparison, isChange, parentsOf } from 'page/data/comparison.js';
import { allRows } from 'page/data/sort.js';
import { NOT_APPLICABLE, hasNumber } from 'page/data/values.js';
import { el } from 'page/dom.js';
import { counted, plain, quantity, visible } from 'page/format.js';
import { link } from 'page/links.js';
import { textColumn, valueColumn } from 'page/widgets/columns.js';
import { treeListing } from 'page/widgets/tree.js';

/** @typedef {import('page/data/comparison.js').Comparison} Comparison */
/** @typedef {import('page/widgets/columns.js').Column} Column */

/** @type {(number: number, text: (size: number) => string) => string} */
const signed = (number, text) => (number ? `${number < 0 ? '−' : '+'}${text(Math.abs(number))}` : text(0));
/** One extra workgroup in a million must not be rounded away. */
const percent = (/** @type {number} */ size) => (size < 0.1 ? `${plain(size)}%` : quantity(size, '%'));

/**
 * @param {Comparison} compared
 * @param {string} counter
 * @param {number} side
 * @returns {import('page/data/values.js').Values}
 */
function sideValues({ items }, counter, side) {
  const states = Uint16Array.from(items,
    ({ differences, present }) => (present[side] ? differences[counter]?.states[side] : undefined) ?? NOT_APPLICABLE);
  const numbers = Float64Array.from(items,
    ({ differences }, row) => (hasNumber(states[row]) ? differences[counter]?.numbers[side] ?? NaN : NaN));
  return { numbers, states };
}

/**
 * @param {Comparison} compared
 * @param {string} counter
 * @returns {Column[]}
 */
function columnsFor(compared, counter) {
  const { items } = compared;
  const unit = compared.units[counter];
  const rows = new Float64Array(allRows(items.length));
  const found = items.map(({ differences }) => differences[counter]);
  const [base, now] = [0, 1].map((side) => sideValues(compared, counter, side));
  const changes = rows.map((row) => (base.states[row] & 0xff || now.states[row] & 0xff ? NaN : found[row]?.change ?? NaN));
  const ratios = rows.map((row) => (base.numbers[row] ? 100 * changes[row] / Math.abs(base.numbers[row]) : NaN));
  const longest = [...base.numbers, ...now.numbers].reduce((most, number) => (number > most ? number : most), 0);
  const verdicts = items.map(({ shaderChanged }, row) => (
    [found[row]?.trend.replace('_', ' '), shaderChanged && 'shader changed'].filter(Boolean).join(', ')));
  // Only of time and work can it be said that more is worse.
  const isCost = ['ns', 'count', 'bytes'].includes(unit);
  /** @type {(row: number) => string} */
  const tone = (row) => (isChange(found[row]) ? (isCost ? `trend ${found[row]?.trend}` : 'trend') : 'absent');
  /** @type {(title: string, keys: Float64Array, its: string, text: (size: number) => string) => Column} */
  const changeColumn = (title, keys, its, text) => ({
    title, width: 112, unit: its, keys: () => keys,
    cell: (row) => !Number.isNaN(keys[row]) && el('span', { class: tone(row) }, signed(keys[row], text)),
  });
  const margins = rows.map((row) => (Number.isNaN(changes[row]) ? NaN : found[row]?.margin ?? NaN));
  const verdict = textColumn('Verdict', rows, verdicts, 200);
  return [
    textColumn('Work', rows, items.map(({ label, name }) => visible(`${label}/${name}`)), 330),
    valueColumn({ name: 'Base', unit }, base),
    valueColumn({ name: 'New', unit }, now),
    {
      title: 'Both',
      width: 190,
      keys: () => now.numbers,
      cell: (row) => el('span', { class: 'pair' }, ...[base, now].map(
        ({ numbers }) => el('span', { style: `width:${Math.max(0, 100 * numbers[row] / longest || 0)}%` }))),
    },
    changeColumn('Change', changes, unit, (size) => quantity(size, unit)),
    changeColumn('Percent', ratios, '%', percent),
    {
      title: 'Margin',
      width: 104,
      unit,
      description: `${compared.method}; all hold together with ${100 * compared.confidence}% confidence`,
      keys: () => margins,
      cell: (row) => margins[row] > 0 && el('span', { class: 'absent' }, `± ${quantity(margins[row], unit)}`),
    },
    { ...verdict, cell: (row) => el('span', { class: tone(row), title: found[row]?.why }, verdicts[row]) },
  ];
}

/**
 * @param {Comparison} compared
 * @returns {HTMLElement}
 */
function heading({ runs, cautions, noise }) {
  return el('div', { class: 'sides' },
    ...runs.map(({ name, command, date, repeats }, side) => el('div', { class: 'card', title: visible(command) },
      el('i'), el('b', {}, side ? 'New ' : 'Base '), visible(name), el('small', {}, ` ${counted(repeats, 'repeat')}, ${date}`))),
    el('p', { class: 'noise absent' }, visible(noise.join(' · '))),
    cautions.length > 0 && el('ul', { class: 'notes' }, ...cautions.map((text) => el('li', {}, visible(text)))));
}

/** @type {import('page/views/all.js').View} */
export const compare = {
  id: 'compare',
  title: 'Compare',
  available: () => Boolean(comparison),
  async create() {
    const compared = /** @type {Comparison} */ (comparison);
    const { items } = compared;
    const counters = Object.keys(compared.units);
    const changed = counters.map((name) => items.filter(({ differences }) => isChange(differences[name])).length);
    const time = counters.indexOf('gpu.time');
    const preferred = changed[time] ? time : changed.findIndex((count) => count > 0);
    const [chips, slot] = [el('div', { class: 'chips' }), el('div', { class: 'slot' })];
    return {
      element: el('div', { class: 'compare' }, heading(compared), chips, slot),
      show(params) {
        const counter = counters.find((name) => name === params.get('counter'))
          ?? counters[preferred] ?? counters[time] ?? counters[0];
        chips.replaceChildren(...counters.map((name, index) => el('a', {
          href: link('compare', { counter: name }),
          title: counted(changed[index], 'change'),
          'aria-current': name === counter ? 'true' : undefined,
        }, visible(name), changed[index] > 0 && el('b', {}, plain(changed[index])))));
        slot.replaceChildren(treeListing({
          noun: 'row', rows: items.length, columns: columnsFor(compared, counter), example: 'verdict:higher percent>2', hint: '← → fold',
        }, parentsOf(items), (row) => {
          const { name, formerName } = items[row];
          return visible(formerName ? `${name} (was ${formerName})` : name);
        }).element);
      },
    };
  },
};
