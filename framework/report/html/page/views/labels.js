// The tree of labels. A label's values include its children's.

import { ofMedians } from 'page/data/basis.js';
import { report } from 'page/data/report.js';
import { allRows } from 'page/data/sort.js';
import { go, link } from 'page/links.js';
import { countColumn, counterColumns, shareColumn, spareColumns, textColumn } from 'page/widgets/columns.js';
import { toEvents } from 'page/widgets/leads.js';
import { treeListing } from 'page/widgets/tree.js';

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @returns {Promise<{label: Float64Array, events: Float64Array, parents: number[],
 *   shares: import('page/data/values.js').Values, nameOf: (row: number) => string,
 *   scopeOf: (row: number) => import('page/links.js').Params}>} `scopeOf` selects a row's events.
 */
export async function labelRows({ labels: table, counters }) {
  const { label, kind, events } = await table.fields('label', 'kind', 'events');
  const rowOf = new Map(Array.from(label, (id, row) => [id, row]));
  rowOf.delete(0);
  return {
    label,
    events,
    parents: Array.from(label, (id) => rowOf.get(report.labels[id].parent) ?? -1),
    shares: await table.values(counters.length),
    nameOf: (row) => (label[row] ? report.labels[label[row]].name : `(${report.words[kind[row]] || 'no label'})`),
    scopeOf: (row) => Object.fromEntries([report.words[kind[row]] ? ['kind', kind[row]] : ['label', label[row]]]),
  };
}

/** @type {import('page/views/all.js').View} */
export const labels = {
  id: 'labels',
  title: 'Labels',
  available: (adapter) => Boolean(adapter?.labels.rows) && report.labels.length > 1,
  basis: ofMedians,
  async create(adapter) {
    const { label, events, parents, shares, nameOf, scopeOf } = await labelRows(adapter);
    const paths = Array.from(label, (id, row) => (id ? report.labelPaths[id] : nameOf(row)));
    return treeListing({
      noun: 'label',
      rows: label.length,
      columns: [
        textColumn('Label', new Float64Array(allRows(paths.length)), paths, 300),
        shareColumn(shares, nameOf),
        countColumn('Events', events),
        ...await counterColumns(adapter, adapter.labels),
      ],
      spares: spareColumns(adapter, adapter.labels),
      example: 'shadow share>5',
      hint: '← → fold · Enter lists its events',
      onOpen: (row) => go(link('events', scopeOf(row))),
      leadsOf: (row) => toEvents(scopeOf(row)),
    }, parents, nameOf);
  },
};
