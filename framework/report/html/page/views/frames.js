// The frames, one a row.

import { go } from 'page/links.js';
import { countColumn, counterColumns, ordinalColumn } from 'page/widgets/columns.js';
import { Listing } from 'page/widgets/listing.js';
import { startColumn } from 'page/widgets/start.js';

/** @type {import('page/views/all.js').View} */
export const frames = {
  id: 'frames',
  title: 'Frames',
  available: (adapter) => (adapter?.frames.rows ?? 0) > 1,
  async create(adapter) {
    const table = adapter.frames;
    const { frame, events } = await table.fields('frame', 'events');
    return new Listing({
      noun: 'frame',
      rows: table.rows,
      columns: [
        ordinalColumn('Frame', frame),
        await startColumn(table),
        countColumn('Events', events),
        ...await counterColumns(adapter, table),
      ],
      example: 'gpu.time>16.7ms',
      hint: 'Enter shows it in the timeline',
      onOpen: (row) => go('timeline', { table: table.id, row }),
    });
  },
};
