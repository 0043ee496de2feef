// Every event, one a row. A link can narrow it to a label with its children, to a pipeline, or to
// first uses.

import { FLAGS } from 'page/data/manifest.js';
import { report } from 'page/data/report.js';
import { button, el } from 'page/dom.js';
import { go } from 'page/links.js';
import { countColumn, counterColumns, ordinalColumn, textColumn } from 'page/widgets/columns.js';
import { Listing } from 'page/widgets/listing.js';
import { startColumn } from 'page/widgets/start.js';

/**
 * @param {URLSearchParams} params
 * @param {Record<'label' | 'pipeline' | 'kind' | 'flags', Float64Array>} fields
 * @returns {{name: string, test: import('page/data/filter.js').Test} | undefined}
 */
function scopeOf(params, { label, pipeline, kind, flags }) {
  const [labelId, pipelineId, kindId] = ['label', 'pipeline', 'kind'].map((key) => Number(params.get(key) ?? NaN));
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
  available: (adapter) => Boolean(adapter?.events.rows),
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
      example: 'blur kind=draw gpu.time>1.5ms',
      hint: 'Enter shows it in the timeline',
      onOpen: (row) => go('timeline', { table: table.id, row }),
    });
    let shown = '';
    return {
      element: listing.element,
      show(params) {
        // With nothing new in the address, the cursor stays where it was.
        const asked = ['label', 'pipeline', 'kind'].map((key) => params.get(key)).join();
        if (shown === asked && listing.isAt(params)) return;
        shown = asked;
        const scope = scopeOf(params, fields);
        listing.scope = scope?.test;
        listing.tools.replaceChildren(scope ? button(`Only ${scope.name}  ✕`, 'Show all events', () => go('events')) : '');
        listing.followAddress();
      },
    };
  },
};
