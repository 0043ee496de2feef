// The page's data, as the views see it.

import { Table } from 'page/data/table.js';
import { visible } from 'page/format.js';

/** @typedef {import('page/data/manifest.js').Manifest} Manifest */

/**
 * @typedef {'total' | 'labels' | 'pipelines' | 'frames' | 'events'} TableName
 * @typedef {Omit<import('page/data/manifest.js').AdapterEntry, TableName> & Record<TableName, Table>
 *   & {time: number, shown: number[]}} Adapter
 * `time` is the index of gpu.time, or -1, and `shown` has those of the counters that views show.
 */

const COUNTERS_SHOWN_AT_FIRST = 8;
export const NO_COUNTERS = '|';

/**
 * @param {import('page/data/manifest.js').AdapterEntry} entry
 * @returns {Adapter}
 */
function openAdapter(entry) {
  const time = entry.counters.findIndex(({ name }) => name.toLowerCase() === 'gpu.time');
  return {
    ...entry,
    total: new Table(entry.total),
    labels: new Table(entry.labels),
    pipelines: new Table(entry.pipelines),
    frames: new Table(entry.frames),
    events: new Table(entry.events),
    time,
    shown: [],
  };
}

/** @type {(key: string, value: unknown) => unknown} */
const withVisibleText = (_, value) => (typeof value === 'string' ? visible(value) : value);

const text = document.getElementById('manifest')?.textContent ?? '';
/** @type {Manifest} */
const { documents = {}, ...rest } = JSON.parse(text);
/** @type {Manifest} */
const manifest = JSON.parse(JSON.stringify(rest), withVisibleText);
const { labels, pipelines, reasons } = manifest.names ?? { labels: [], pipelines: [], reasons: [] };

/** @type {string[]} */
const labelPaths = [];
for (const { name, parent } of labels) labelPaths.push(parent ? `${labelPaths[parent]}/${name}` : name);

/** Every text here but the documents' has been through `visible`. */
export const report = {
  name: manifest.name,
  documents,
  facts: manifest.facts,
  hasEvents: !manifest.facts?.onlyTotals,
  adapters: (manifest.adapters ?? []).map(openAdapter),
  lanes: (manifest.lanes ?? []).map(
    (lane) => ({ ...lane, table: lane.table && new Table(lane.table) })),
  words: manifest.words ?? [],
  labels,
  labelPaths,
  pipelineNames: pipelines.map(({ name }) => name),
  pipelines,
  pipelineIds: new Map(pipelines.map(({ name }, id) => [name, id])),
  reasons,
  shaders: manifest.shaders ?? { targets: [], absence: '', areSubject: false },
};

/**
 * Sets each adapter's `shown`.
 * @param {string | null} names Between bars. An adapter that has none of them shows its first counters.
 * @returns {void}
 */
export function chooseCounters(names) {
  for (const adapter of report.adapters) {
    const { counters, time } = adapter;
    const named = (names ?? '').split('|').map((name) => counters.findIndex((each) => each.name === name)).filter((index) => index >= 0);
    const timeFirst = [...counters.keys()].sort((a, b) => Number(b === time) - Number(a === time));
    adapter.shown = named.length || names === NO_COUNTERS ? named : timeFirst.slice(0, COUNTERS_SHOWN_AT_FIRST);
  }
}

/** @type {Promise<number> | undefined} */
let origin;

/** @returns {Promise<number>} The earliest start in any table: times are shown from there. */
export function timeOrigin() {
  const tables = [...report.adapters.map(({ frames }) => frames), ...report.lanes.map(({ table }) => table)];
  origin ??= Promise.all(tables.map((table) => table?.fields('start'))).then((columns) => {
    let earliest = 0;
    for (const column of columns) {
      for (const start of column?.start ?? []) earliest = Math.min(earliest, start);
    }
    return earliest;
  });
  return origin;
}

/**
 * @param {Adapter} adapter
 * @param {Table} table One of its tables.
 * @returns {Promise<{counter: import('page/data/manifest.js').Counter,
 *   values: import('page/data/values.js').Values}[]>}
 */
export function shownCounters(adapter, table) {
  return Promise.all(adapter.shown.map(
    async (index) => ({ counter: adapter.counters[index], values: await table.values(index) })));
}
