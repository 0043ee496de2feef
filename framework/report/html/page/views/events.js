// Every event, one a row. A link can narrow it to a label with its children, to a pipeline, to a
// frame, or to first uses.

import { ofOneRepeat } from 'page/data/basis.js';
import { FLAGS } from 'page/data/manifest.js';
import { report } from 'page/data/report.js';
import { button, el } from 'page/dom.js';
import { amendedLink, go, link, numberIn } from 'page/links.js';
import { countColumn, counterColumns, ordinalColumn, spareColumns, textColumn } from 'page/widgets/columns.js';
import { toShaders } from 'page/widgets/leads.js';
import { Listing } from 'page/widgets/listing.js';
import { startColumn } from 'page/widgets/start.js';

const SCOPE_KEYS = ['label', 'pipeline', 'kind', 'frame', 'process'];

/**
 * @param {URLSearchParams} params
 * @param {Record<'label' | 'pipeline' | 'kind' | 'flags' | 'frame' | 'process', Float64Array>} fields
 * @returns {{name: string, test: import('page/data/filter.js').Test} | undefined}
 */
function scopeOf(params, { label, pipeline, kind, flags, frame, process }) {
  const [labelId, pipelineId, kindId, frameNumber, processId] = SCOPE_KEYS.map((key) => numberIn(params, key) ?? -1);
  if (frameNumber >= 0) {
    return { name: `frame ${frameNumber}`, test: (row) => frame[row] === frameNumber && (processId < 0 || process[row] === processId) };
  }
  if (report.words[kindId] === 'compiling') {
    return { name: 'first uses', test: (row) => (flags[row] & FLAGS.firstUse) !== 0 };
  }
  if (report.labels[labelId]) {
    const within = new Uint8Array(report.labels.length);
    report.labels.forEach(({ parent }, id) => {
      within[id] = Number(id === labelId || (parent > 0 && within[parent]));
    });
    return { name: report.labelPaths[labelId] || 'no label', test: (row) => within[label[row]] === 1 };
  }
  if (!report.pipelines[pipelineId]) return undefined;
  return {
    name: report.pipelineNames[pipelineId] || report.words[kindId],
    test: (row) => pipeline[row] === pipelineId && (pipelineId > 0 || kind[row] === kindId),
  };
}

/** @type {(column: Float64Array) => boolean} */
const varies = (column) => column.some((number) => number !== column[0]);

/** @type {import('page/views/all.js').View} */
export const events = {
  id: 'events',
  title: 'Events',
  available: (adapter) => report.hasEvents && Boolean(adapter?.events.rows),
  basis: ofOneRepeat,
  async create(adapter) {
    const table = adapter.events;
    const [fields, start, counters] = await Promise.all([
      table.fields('event', 'events', 'flags', 'process', 'queue', 'frame', 'submit', 'kind', 'command', 'label', 'pipeline'),
      startColumn(table),
      counterColumns(adapter, table),
    ]);
    const single = !fields.events.some((count) => count !== 1);
    const pipeline = textColumn('Pipeline', fields.pipeline, report.pipelineNames, 190);
    const firstUse = () => el('span', { class: 'tag', title: 'Its time may include compiling the pipeline' }, 'first use');
    const showAll = () => go(amendedLink({ ...Object.fromEntries(SCOPE_KEYS.map((key) => [key, ''])), top: '' }));
    const listing = new Listing({
      noun: single ? 'event' : 'sample',
      rows: table.rows,
      columns: [
        ordinalColumn('Event', fields.event),
        ...(single ? [] : [countColumn('Events', fields.events)]),
        ...(report.labels.length > 1 ? [textColumn('Label', fields.label, report.labelPaths, 220)] : []),
        { ...pipeline, cell: (row) => el('span', {}, fields.flags[row] & FLAGS.firstUse ? firstUse() : '', pipeline.cell(row)) },
        textColumn('Kind', fields.kind, report.words, 90),
        ...counters,
        start,
        ordinalColumn('Frame', fields.frame),
        ...(varies(fields.process) ? [ordinalColumn('Process', fields.process)] : []),
        ordinalColumn('Queue', fields.queue),
        ordinalColumn('Submit', fields.submit),
        textColumn('Command', fields.command, report.words, 190),
      ],
      spares: spareColumns(adapter, table),
      aliases: [
        { ids: fields.flags.map((flags) => Number((flags & FLAGS.firstUse) !== 0)), texts: ['', 'first use'] },
        // Other views name work that has no pipeline by its kind, as "(copy)".
        { ids: fields.kind.map((kind, row) => (fields.pipeline[row] ? -1 : kind)), texts: report.words.map((kind) => `(${kind})`) },
      ],
      example: 'blur gpu.time>1.5ms',
      hint: 'Enter shows it in the timeline',
      onOpen: (row) => go(link('timeline', { table: table.id, row })),
      leadsOf: (row) => toShaders(fields.pipeline[row]),
      onShow(params) {
        const scope = scopeOf(params, fields);
        listing.scope = scope?.test;
        listing.tools.replaceChildren(scope ? button(`✕  Only ${scope.name}`, 'Show all events', showAll) : '');
      },
    });
    return listing;
  },
};
