// The frames, one a row.

import { ofOneRepeat } from 'page/data/basis.js';
import { go, link } from 'page/links.js';
import { countColumn, counterColumns, ordinalColumn, spareColumns } from 'page/widgets/columns.js';
import { toEvents } from 'page/widgets/leads.js';
import { Listing } from 'page/widgets/listing.js';
import { startColumn } from 'page/widgets/start.js';

/** @type {import('page/views/all.js').View} */
export const frames = {
  id: 'frames',
  title: 'Frames',
  available: (adapter) => (adapter?.frames.rows ?? 0) > 1,
  basis: ofOneRepeat,
  async create(adapter) {
    const table = adapter.frames;
    const { frame, events, process } = await table.fields('frame', 'events', 'process');
    return new Listing({
      noun: 'frame',
      rows: table.rows,
      columns: [
        ordinalColumn('Frame', frame),
        await startColumn(table),
        countColumn('Events', events),
        ...await counterColumns(adapter, table),
      ],
      spares: spareColumns(adapter, table),
      example: 'gpu.time>16.7ms',
      hint: 'Enter shows it in the timeline',
      onOpen: (row) => go(link('timeline', { table: table.id, row })),
      leadsOf: (row) => toEvents({ frame: frame[row], process: process[row] }),
    });
  },
};
