// A history of runs: its changes or all its figures, under a chart of the one that the cursor is on.

import { readHistory, runHistory } from 'page/data/history.js';
import { report } from 'page/data/report.js';
import { allRows } from 'page/data/sort.js';
import { el, onKeys } from 'page/dom.js';
import { quantity, visible } from 'page/format.js';
import { numberIn, remember } from 'page/links.js';
import { Chart } from 'page/trend/chart.js';
import { sparkline } from 'page/trend/sparkline.js';
import { changeColumn, percentColumn, sharesOf, toneOf } from 'page/widgets/change.js';
import { chip } from 'page/widgets/chips.js';
import { countColumn, textColumn } from 'page/widgets/columns.js';
import { Listing } from 'page/widgets/listing.js';
import { notesOf } from 'page/widgets/sides.js';

/** @typedef {import('page/data/history.js').History} History */
/** @typedef {Awaited<ReturnType<readHistory>>} Contents */
/** @typedef {import('page/widgets/columns.js').Column} Column */

/**
 * @param {Contents} contents
 * @param {Float64Array} indexes Each row's figure.
 * @returns {Column[]}
 */
function figureColumns({ figures, figureAt }, indexes) {
  return [
    textColumn('Work', indexes.map((index) => figures.work[index]), report.words, 200),
    textColumn('Counter', indexes.map((index) => figures.counter[index]), report.words, 130),
    { title: 'History', width: 96, ordinal: true, keys: () => indexes, cell: (row) => sparkline(figureAt(indexes[row])) },
  ];
}

/**
 * @param {History} history
 * @param {Contents} contents
 * @param {Chart} chart
 * @returns {Listing}
 */
function changeListing({ runs }, contents, chart) {
  const { changes, figures, figureAt } = contents;
  const { words } = report;
  const rows = new Float64Array(allRows(changes.figure.length));
  const sizes = changes.after.map((after, row) => after - changes.before[row]);
  /** @type {(row: number) => string} */
  const unitOf = (row) => words[figures.unit[changes.figure[row]]];
  /** @type {(row: number) => string} */
  const tone = (row) => toneOf(unitOf(row), sizes[row]);
  const places = Array.from(changes.to, (to, row) => visible(
    (words[changes.kind[row]] === 'creep' ? `${runs[changes.from[row]].name}..` : '') + runs[to].name));
  return new Listing({
    noun: 'change',
    rows: rows.length,
    columns: [
      textColumn('Kind', changes.kind, words, 92),
      { ...textColumn('Run', rows, places, 110), keys: () => changes.to },
      ...figureColumns(contents, changes.figure),
      changeColumn(sizes, unitOf, tone),
      percentColumn('Percent', sharesOf(sizes, changes.before), tone),
      { ...percentColumn('Total', changes.share, tone), description: "As a share of the adapter's total before it" },
      { ...textColumn('Also', changes.also, words, 90), description: 'What else changed with it' },
    ],
    example: 'kind=step total>1',
    hint: '← → read the chart',
    onMove: (row) => (row === undefined ? chart.show(undefined, 0) : chart.show(figureAt(changes.figure[row]), changes.to[row])),
  });
}

/**
 * @param {History} history
 * @param {Contents} contents
 * @param {Chart} chart
 * @returns {Listing}
 */
function figureListing({ runs }, contents, chart) {
  const { figures, latest, changeCounts, figureAt } = contents;
  /** @type {(index: number) => number} */
  const isTime = (index) => Number(report.words[figures.unit[index]] === 'ns');
  const indexes = new Float64Array(allRows(latest.length)).filter((index) => !Number.isNaN(latest[index]))
    .sort((a, b) => isTime(b) - isTime(a) || a - b);
  const lastValues = indexes.map((index) => latest[index]);
  /** @type {(row: number) => string} */
  const unitOf = (row) => report.words[figures.unit[indexes[row]]];
  return new Listing({
    noun: 'figure',
    rows: indexes.length,
    columns: [
      ...figureColumns(contents, indexes),
      { title: 'Last', width: 90, unitOf, keys: () => lastValues, cell: (row) => quantity(lastValues[row], unitOf(row)) },
      countColumn('Changes', indexes.map((index) => changeCounts[index])),
    ],
    example: 'counter=gpu.time last>1ms',
    hint: '← → read the chart',
    onMove: (row) => chart.show(row === undefined ? undefined : figureAt(indexes[row]), runs.length - 1),
  });
}

/** @type {import('page/views/all.js').View} */
export const trend = {
  id: 'trend',
  title: 'Trend',
  available: () => Boolean(runHistory),
  async create() {
    const history = /** @type {History} */ (runHistory);
    const contents = await readHistory(history);
    const chart = new Chart(history, (run) => remember({ run: run ?? '' }));
    const [chips, slot] = [el('div', { class: 'chips' }), el('div', { class: 'slot' })];
    const element = el('div', { class: 'compare history' },
      el('h2', { class: 'outcome' }, visible(history.summary)), notesOf(history.notes), chart.element, slot);
    onKeys(element, { ArrowLeft: () => chart.moveBy(-1), ArrowRight: () => chart.moveBy(1) });
    return {
      element,
      async show(params) {
        const list = params.get('list') ?? (history.changes.rows ? 'changes' : 'figures');
        const listing = (list === 'figures' ? figureListing : changeListing)(history, contents, chart);
        chips.replaceChildren(...Object.entries({ changes: 'Changes', figures: 'All figures' }).map(
          ([each, title]) => chip({ list: each, run: '', filter: '', sort: '' }, each === list, title)));
        listing.tools.append(chips);
        slot.replaceChildren(listing.element);
        await listing.show(params);
        const run = numberIn(params, 'run');
        if (run !== undefined) chart.moveTo(run);
      },
    };
  },
};
