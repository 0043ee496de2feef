// Two runs side by side, one counter at a time, matched and judged as `gputally diff` does it.

import { comparison, isChange, readDifferences, readItems } from 'page/data/comparison.js';
import { allRows } from 'page/data/sort.js';
import { el } from 'page/dom.js';
import { counted, plain, quantity, visible } from 'page/format.js';
import { amendedLink, link } from 'page/links.js';
import { changeColumn, percentColumn, sharesOf, toneOf } from 'page/widgets/change.js';
import { textColumn, valueColumn } from 'page/widgets/columns.js';
import { notesOf, sides } from 'page/widgets/sides.js';
import { treeListing } from 'page/widgets/tree.js';

/** @typedef {import('page/data/comparison.js').Comparison} Comparison */

/**
 * @param {Comparison} compared
 * @param {Awaited<ReturnType<readItems>>} items
 * @param {import('page/data/comparison.js').Differences} differences
 * @param {string} unit
 * @returns {import('page/widgets/columns.js').Column[]}
 */
function columnsFor({ method, confidence }, { paths, shaderChanged }, differences, unit) {
  const { sides: [base, now], changes, margins, trends, doubts } = differences;
  const rows = new Float64Array(allRows(paths.length));
  const longest = [...base.numbers, ...now.numbers].reduce((most, number) => (number > most ? number : most), 0);
  const verdicts = trends.map((trend, row) => (
    [trend.replaceAll('_', ' '), shaderChanged[row] && 'shader changed'].filter(Boolean).join(', ')));
  /** @type {(row: number) => string} */
  const tone = (row) => (isChange(trends[row]) ? toneOf(unit, changes[row]) : 'absent');
  return [
    textColumn('Work', rows, paths, 230),
    valueColumn({ name: 'Base', unit }, base),
    valueColumn({ name: 'New', unit }, now),
    {
      title: 'Both',
      width: 82,
      keys: () => now.numbers,
      cell: (row) => el('span', { class: 'pair' }, ...[base, now].map(
        ({ numbers }) => el('span', { style: `width:${Math.max(0, 100 * numbers[row] / longest || 0)}%` }))),
    },
    changeColumn(changes, unit, tone),
    percentColumn('Percent', sharesOf(changes, base.numbers), tone),
    {
      title: 'Margin',
      width: 96,
      unit,
      description: `${method}; all hold together with ${100 * confidence}% confidence`,
      keys: () => margins,
      cell: (row) => margins[row] > 0 && el('span', { class: 'absent' }, `± ${quantity(margins[row], unit)}`),
    },
    {
      ...textColumn('Verdict', rows, verdicts, 196),
      cell: (row) => el('span', { class: tone(row), title: doubts[row] || verdicts[row] }, verdicts[row]),
    },
  ];
}

/** @type {import('page/views/all.js').View} */
export const compare = {
  id: 'compare',
  title: 'Compare',
  available: () => Boolean(comparison),
  async create() {
    const compared = /** @type {Comparison} */ (comparison);
    const [items, differences] = await Promise.all([readItems(compared.items), readDifferences(compared)]);
    const units = new Map(Object.entries(compared.units).map(([name, unit]) => [visible(name), visible(unit)]));
    const counters = [...units.keys()];
    const changed = counters.map((name) => differences.changeCounts.get(name) ?? 0);
    const time = counters.indexOf('gpu.time');
    const preferred = changed[time] ? time : changed.findIndex((count) => count > 0);
    const [chips, slot] = [el('div', { class: 'chips' }), el('div', { class: 'slot' })];
    const heading = sides(compared.runs,
      el('p', { class: 'noise absent' }, visible(compared.noise.join(' · '))), notesOf(compared.cautions));
    return {
      element: el('div', { class: 'compare' }, heading, chips, slot),
      show(params) {
        const counter = counters.find((name) => name === params.get('counter'))
          ?? counters[preferred] ?? counters[time] ?? counters[0];
        chips.replaceChildren(...counters.map((name, index) => {
          const chip = el('a', {
            href: link('compare', { counter: name }),
            title: counted(changed[index], 'change'),
            'aria-current': name === counter ? 'true' : undefined,
          }, name, changed[index] > 0 && el('b', {}, plain(changed[index])));
          chip.addEventListener('click', () => chip.setAttribute('href', amendedLink({ counter: name })));
          return chip;
        }));
        slot.replaceChildren(treeListing({
          noun: 'row',
          rows: items.names.length,
          columns: columnsFor(compared, items, differences.of(counter), units.get(counter) ?? ''),
          example: 'verdict:higher percent>2',
          hint: '← → fold',
        }, items.parents, (row) => items.names[row]).element);
      },
    };
  },
};
