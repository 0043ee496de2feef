// What the timeline says of the span under the pointer, and of the selected one.

import { FLAGS } from 'page/data/manifest.js';
import { report, shownCounters } from 'page/data/report.js';
import { definitions, el } from 'page/dom.js';
import { plain, quantity } from 'page/format.js';
import { toEvents, toShaders } from 'page/widgets/leads.js';
import { startNode } from 'page/widgets/start.js';
import { explainedValue } from 'page/widgets/value.js';

/** @typedef {import('page/timeline/scene.js').Place} Place */
/** @typedef {[string, import('page/dom.js').Child][]} Entries */

/**
 * @param {Place} place
 * @returns {(Node | string)[]}
 */
export function summary({ track: { spans, counter, title, nameOf }, index }) {
  const row = spans.rows[index];
  return counter
    ? [el('b', {}, title), ' ', explainedValue(counter.values, row, counter.unit)]
    : [el('b', {}, nameOf(row)), ' ', quantity(spans.ends[index] - spans.starts[index], 'ns')];
}

/**
 * @param {import('page/data/table.js').Table} table
 * @param {number} row
 * @returns {Promise<Entries>}
 */
async function eventEntries(table, row) {
  const fields = await table.fields('event', 'events', 'flags', 'frame', 'submit', 'command', 'label', 'pipeline');
  const more = fields.events[row] - 1;
  return [
    ['Event', `${fields.event[row]}${more ? ` and ${plain(more)} more` : ''}, frame ${fields.frame[row]}, submit ${fields.submit[row]}`],
    ['Command', report.words[fields.command[row]]],
    ['Label', report.labelPaths[fields.label[row]]],
    ['Pipeline', report.pipelineNames[fields.pipeline[row]]],
    ['First use', fields.flags[row] & FLAGS.firstUse ? 'may include compiling' : ''],
  ];
}

/**
 * @param {Place} place
 * @returns {Promise<HTMLElement[]>}
 */
export async function details(place) {
  const { track: { lane, table, spans, flags }, index } = place;
  const row = spans.rows[index];
  /** @type {Entries} */
  const entries = [['Start', startNode(spans.starts[index], flags[row])]];
  if (lane.kind === 'events' && report.hasEvents) entries.push(...await eventEntries(table, row));
  for (const [column, { name, unit }] of lane.zoneCounters.entries()) {
    entries.push([name, explainedValue(await table.values(column), row, unit)]);
  }
  if (!lane.table) {
    for (const { counter, values } of await shownCounters(report.adapters[lane.adapter], table)) {
      entries.push([counter.name, explainedValue(values, row, counter.unit)]);
    }
  }
  return [el('h2', {}, ...summary(place)), definitions(entries)];
}

/**
 * @param {Place} place
 * @returns {Promise<import('page/widgets/leads.js').Lead[]>} To other views of that span's adapter.
 */
export async function leadsFrom({ track: { lane, table, spans }, index }) {
  const row = spans.rows[index];
  const adapter = lane.adapter || '';
  if (lane.kind === 'frames') {
    const { frame, process } = await table.fields('frame', 'process');
    return toEvents({ adapter, frame: frame[row], process: process[row] });
  }
  if (lane.kind !== 'events' || !report.hasEvents) return [];
  const { pipeline } = await table.fields('pipeline');
  return [...toShaders(pipeline[row]), ...toEvents({ adapter, row })];
}
