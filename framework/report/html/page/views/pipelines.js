// The pipelines, costliest first. Work that has none is listed by its kind.

import { ofMedians } from 'page/data/basis.js';
import { report } from 'page/data/report.js';
import { allRows } from 'page/data/sort.js';
import { el } from 'page/dom.js';
import { go, link } from 'page/links.js';
import { countColumn, counterColumns, shareColumn, spareColumns, textColumn } from 'page/widgets/columns.js';
import { pipelineFacts } from 'page/widgets/facts.js';
import { toEvents, toShaders } from 'page/widgets/leads.js';
import { Listing } from 'page/widgets/listing.js';

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @returns {Promise<{pipeline: Float64Array, names: string[], events: Float64Array,
 *   shares: import('page/data/values.js').Values,
 *   scopeOf: (row: number) => import('page/links.js').Params}>} `scopeOf` selects a row's events.
 */
export async function pipelineRows({ pipelines: table, counters }) {
  const { pipeline, kind, events } = await table.fields('pipeline', 'kind', 'events');
  return {
    pipeline,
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
  available: (adapter) => report.hasEvents && Boolean(adapter?.pipelines.rows),
  basis: ofMedians,
  async create(adapter) {
    const { pipeline, names, events, shares, scopeOf } = await pipelineRows(adapter);
    return new Listing({
      noun: 'pipeline',
      rows: names.length,
      columns: [
        textColumn('Pipeline', new Float64Array(allRows(names.length)), names, 300),
        shareColumn(shares, (row) => names[row]),
        countColumn('Events', events),
        ...await counterColumns(adapter, adapter.pipelines),
      ],
      spares: spareColumns(adapter, adapter.pipelines),
      example: 'blur share>5',
      hint: 'Enter lists its events',
      onOpen: (row) => go(link('events', scopeOf(row))),
      leadsOf: (row) => [...toShaders(pipeline[row]), ...toEvents(scopeOf(row))],
      describe: (row) => el('div', {}, el('b', {}, names[row]), pipelineFacts(pipeline[row]),
        report.pipelines[pipeline[row]].hasShaders && !toShaders(pipeline[row]).length
          && el('p', { class: 'hint' }, report.shaders.absence)),
    });
  },
};
