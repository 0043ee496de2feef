// The pipelines, costliest first. Work that has none is listed by its kind.

import { report } from 'page/data/report.js';
import { allRows } from 'page/data/sort.js';
import { go } from 'page/links.js';
import { countColumn, counterColumns, shareColumn, textColumn } from 'page/widgets/columns.js';
import { Listing } from 'page/widgets/listing.js';

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @returns {Promise<{names: string[], events: Float64Array, shares: import('page/data/values.js').Values,
 *   scopeOf: (row: number) => import('page/links.js').Params}>} `scopeOf` selects a row's events.
 */
export async function pipelineRows({ pipelines: table, counters }) {
  const { pipeline, kind, events } = await table.fields('pipeline', 'kind', 'events');
  return {
    names: Array.from(pipeline, (id, row) => (id ? report.pipelineNames[id] : `(${report.words[kind[row]]})`)),
    events,
    shares: await table.values(counters.length),
    scopeOf: (row) => ({ pipeline: pipeline[row], ...(!pipeline[row] && { kind: kind[row] }) }),
  };
}

/** @type {import('page/views/all.js').View} */
export const pipelines = {
  id: 'pipelines',
  title: 'Pipelines',
  available: (adapter) => Boolean(adapter?.pipelines.rows),
  async create(adapter) {
    const { names, events, shares, scopeOf } = await pipelineRows(adapter);
    return new Listing({
      noun: 'pipeline',
      rows: names.length,
      columns: [
        textColumn('Pipeline', new Float64Array(allRows(names.length)), names, 300),
        shareColumn(shares, (row) => names[row]),
        countColumn('Events', events),
        ...await counterColumns(adapter, adapter.pipelines),
      ],
      example: 'blur share>5',
      hint: 'Enter lists its events',
      onOpen: (row) => go('events', scopeOf(row)),
    });
  },
};
