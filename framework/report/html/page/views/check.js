// What `gputally check` ruled, the worst first, and why.

import { ofMeans } from 'page/data/basis.js';
import { comparison, judgement } from 'page/data/comparison.js';
import { report } from 'page/data/report.js';
import { Table } from 'page/data/table.js';
import { el } from 'page/dom.js';
import { plain, visible } from 'page/format.js';
import { go, link } from 'page/links.js';
import { changeColumn, percentColumn, sharesOf } from 'page/widgets/change.js';
import { textColumn, valueColumn } from 'page/widgets/columns.js';
import { fromPipeline } from 'page/widgets/leads.js';
import { Listing } from 'page/widgets/listing.js';
import { notesOf, sides } from 'page/widgets/sides.js';
import { valueNode } from 'page/widgets/value.js';

/** @type {import('page/views/all.js').View} */
export const check = {
  id: 'check',
  title: 'Check',
  available: () => Boolean(judgement),
  basis: ofMeans,
  async create() {
    const { verdict, summary, remarks, findingCount, findings } = /** @type {import('page/data/comparison.js').Check} */ (judgement);
    const table = new Table(findings);
    const [fields, base, now] = await Promise.all([
      table.fields('verdict', 'work', 'counter', 'unit', 'change', 'estimate', 'limit', 'reason', 'pipeline'),
      table.values(0), table.values(1)]);
    const { words } = report;
    /** @type {(row: number) => string} */
    const unitOf = (row) => words[fields.unit[row]];
    /** @type {(row: number) => string} */
    const tone = (row) => `ruling ${words[fields.verdict[row]]}`;
    /** @type {(name: string, values: import('page/data/values.js').Values) => import('page/widgets/columns.js').Column} */
    const sideColumn = (name, values) => (
      { ...valueColumn({ name, unit: '' }, values), unit: undefined, unitOf, cell: (row) => valueNode(values, row, unitOf(row)) });
    const listing = new Listing({
      noun: 'row',
      rows: table.rows,
      columns: [
        { ...textColumn('Verdict', fields.verdict, words, 128), cell: (row) => el('span', { class: tone(row) }, words[fields.verdict[row]]) },
        textColumn('Work', fields.work, words, 210),
        textColumn('Counter', fields.counter, words, 144),
        sideColumn('Base', base),
        sideColumn('New', now),
        changeColumn(fields.change, unitOf, tone),
        percentColumn('Percent', sharesOf(fields.change, base.numbers), tone),
        textColumn('Note', fields.reason, words, 126),
      ],
      example: 'verdict=failed change>1ms',
      hint: findingCount > table.rows ? `The worst of ${plain(findingCount)}` : 'Enter shows its counter in Compare',
      onOpen: (row) => go(link('compare', { counter: words[fields.counter[row]] })),
      leadsOf: (row) => fromPipeline(report.pipelineIds.get(words[fields.pipeline[row]])),
      describe: (row) => [fields.work, fields.estimate, fields.limit, fields.reason]
        .map((column) => words[column[row]]).filter(Boolean).join(' · '),
    });
    const cautionsFirst = [true, false].flatMap((wanted) => remarks.filter((line) => line.startsWith('caution') === wanted));
    return {
      element: el('div', { class: 'compare check' },
        el('h2', { class: `outcome ruling ${verdict}` }, visible(summary)),
        sides(comparison?.runs ?? [], notesOf(cautionsFirst)), el('div', { class: 'slot' }, listing.element)),
      show: (params) => listing.show(params),
    };
  },
};
