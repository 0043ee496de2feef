// Two runs side by side, one counter at a time, matched and judged as `gputally diff` does it.

import { ofMeans } from 'page/data/basis.js';
import { comparison, isChange, rankByChange, readDifferences, readItems } from 'page/data/comparison.js';
import { allRows } from 'page/data/sort.js';
import { el } from 'page/dom.js';
import { counted, plain, quantity, visible } from 'page/format.js';
import { changeColumn, percentColumn, sharesOf, toneOf } from 'page/widgets/change.js';
import { chip } from 'page/widgets/chips.js';
import { textColumn, valueColumn } from 'page/widgets/columns.js';
import { fromPipeline } from 'page/widgets/leads.js';
import { Listing } from 'page/widgets/listing.js';
import { notesOf, sides } from 'page/widgets/sides.js';
import { treeListing } from 'page/widgets/tree.js';

/** @typedef {import('page/data/comparison.js').Comparison} Comparison */
/** @typedef {import('page/data/comparison.js').Differences} Differences */
/** @typedef {Awaited<ReturnType<readItems>>} Items */
/** @typedef {import('page/widgets/listing.js').ListingOptions} ListingOptions */

/**
 * @param {Comparison} compared
 * @param {Items} items
 * @param {Differences} differences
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
    textColumn('Work', rows, paths, 218),
    valueColumn({ name: 'Base', unit }, base),
    valueColumn({ name: 'New', unit }, now),
    {
      title: 'Both',
      width: 70,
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
      ...textColumn('Verdict', rows, verdicts, 220),
      cell: (row) => el('span', { class: tone(row), title: doubts[row] || verdicts[row] }, verdicts[row]),
    },
  ];
}

/**
 * @param {Comparison} compared
 * @param {Items} items
 * @param {Differences} differences
 * @param {string} unit
 * @returns {ListingOptions}
 */
function optionsFor(compared, items, differences, unit) {
  const { paths, pipelines } = items;
  return {
    noun: 'row',
    rows: paths.length,
    columns: columnsFor(compared, items, differences, unit),
    example: 'verdict:higher percent>2',
    leadsOf: (row) => fromPipeline(pipelines[row]),
    describe: (row) => [paths[row], differences.doubts[row]].filter(Boolean).join(' · '),
  };
}

/**
 * @param {ListingOptions} options
 * @param {Items} items
 * @param {Differences} differences
 * @returns {Listing}
 */
function changeListing(options, { parents, names, paths }, differences) {
  const ranked = rankByChange(parents, differences);
  const hasOneTotal = parents.lastIndexOf(-1) === 0;
  const [work, ...others] = options.columns.filter(({ title }) => title !== 'Both');
  /** @type {(row: number) => HTMLElement} */
  const cell = (row) => (parents[row] < 0 ? el('b', {}, names[row]) : el('span', { title: paths[row] },
    names[row], !(hasOneTotal && parents[row] === 0) && el('small', {}, `  in ${paths[parents[row]]}`)));
  return new Listing({ ...options, only: ranked, columns: [{ ...work, width: 288, cell }, ...others] });
}

/** @type {import('page/views/all.js').View} */
export const compare = {
  id: 'compare',
  title: 'Compare',
  available: () => Boolean(comparison),
  basis: ofMeans,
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
        chips.replaceChildren(...counters.map((name, index) => chip({ counter: name }, name === counter,
          name, changed[index] > 0 && el('b', { title: counted(changed[index], 'change') }, plain(changed[index])))));
        const ofCounter = differences.of(counter);
        const options = optionsFor(compared, items, ofCounter, units.get(counter) ?? '');
        const isTree = params.get('list') === 'tree';
        const listing = isTree
          ? treeListing({ ...options, hint: '← → fold' }, items.parents, (row) => items.names[row])
          : changeListing(options, items, ofCounter);
        listing.tools.append(el('span', { class: 'chips' },
          chip({ list: '' }, !isTree, 'Largest changes'), chip({ list: 'tree' }, isTree, 'By label')));
        slot.replaceChildren(listing.element);
        return listing.show(params);
      },
    };
  },
};
