// Turns the report's lanes into the timeline's tracks: one for each depth of a lane, more for a
// queue whose events overlap, and under a queue one for each chosen counter.

import { report, timeOrigin } from 'page/data/report.js';
import { Peaks } from 'page/timeline/peaks.js';
import { Spans } from 'page/timeline/spans.js';

/**
 * @typedef {(typeof report.lanes)[number]} Lane
 *
 * @typedef {object} Track
 * @property {Lane} lane
 * @property {import('page/data/table.js').Table} table
 * @property {string} title Empty for a lane's deeper levels.
 * @property {Spans} spans Never empty.
 * @property {(row: number) => string} nameOf
 * @property {Float64Array} flags By row.
 * @property {{unit: string, peaks: Peaks, values: import('page/data/values.js').Values}} [counter]
 * @property {number} top
 * @property {number} height
 *
 * @typedef {object} Layout
 * @property {Track[]} tracks From the top down.
 * @property {{name: string, top: number}[]} headings
 * @property {number} height
 * @property {number} endNs
 */

export const HEADING_HEIGHT = 26;
const SPAN_HEIGHT = 22;
const COUNTER_HEIGHT = 44;
const LANE_GAP = 6;
const MOST_EVENT_LEVELS = 8;
const MOST_THREADS_ABOVE = 4;

/**
 * @param {Track} base
 * @param {import('page/data/manifest.js').Counter} counter
 * @param {import('page/data/values.js').Values} values
 * @returns {Track}
 */
function counterTrack(base, { name, unit }, values) {
  return { ...base, title: name, height: COUNTER_HEIGHT, counter: { unit, values, peaks: new Peaks(values, base.spans.rows) } };
}

/**
 * @param {Lane} lane
 * @returns {Promise<Uint32Array[]>} Its rows, by depth.
 */
async function levelsOf(lane) {
  if (!lane.table) return [new Uint32Array(lane.rows).map((_, i) => lane.first + i)];
  const { depth } = await lane.table.fields('depth');
  /** @type {number[][]} */
  const levels = [];
  depth.forEach((level, row) => (levels[level] ??= []).push(row));
  return levels.flatMap((rows) => [Uint32Array.from(rows)]);
}

/**
 * A queue may run events at once, and one would then hide another. Each goes on the first level that
 * is free by its middle, or else on the one that is free soonest.
 * @param {Spans} spans
 * @returns {number[][]} Their rows, by level.
 */
function sideBySide({ count, rows, starts, ends }) {
  /** @type {number[][]} */
  const levels = [];
  /** @type {number[]} */
  const freeFrom = [];
  for (let i = 0; i < count; i++) {
    let level = 0;
    while (freeFrom[level] > (starts[i] + ends[i]) / 2) level++;
    if (level === MOST_EVENT_LEVELS) level = freeFrom.indexOf(Math.min(...freeFrom));
    (levels[level] ??= []).push(rows[i]);
    freeFrom[level] = Math.max(freeFrom[level] ?? 0, ends[i]);
  }
  return levels;
}

/**
 * @param {Lane} lane
 * @returns {Promise<Track[]>}
 */
async function tracksOf(lane) {
  const adapter = report.adapters[lane.adapter];
  const isFrames = lane.kind === 'frames';
  const table = lane.table ?? (isFrames ? adapter.frames : adapter.events);
  if (isFrames && lane.rows < 2) return [];
  const nameField = isFrames ? 'frame' : 'name';
  const [fields, levels, origin] = await Promise.all(
    [table.fields('start', 'duration', 'flags', nameField), levelsOf(lane), timeOrigin()]);
  const names = fields[nameField];
  /** @type {Track[]} */
  const tracks = levels.map((rows) => new Spans(fields, rows, origin)).filter(({ count }) => count).map((spans, depth) => ({
    lane,
    table,
    title: depth ? '' : lane.kind === 'events' && !report.hasEvents ? 'Program' : lane.name,
    spans,
    nameOf: (row) => (isFrames ? `Frame ${names[row]}` : report.words[names[row]]),
    flags: fields.flags,
    top: 0,
    height: SPAN_HEIGHT,
  }));
  const [base] = tracks;
  if (base && lane.kind === 'counter') return [counterTrack(base, adapter.counters[lane.counter], await table.values(0))];
  if (!base || lane.kind !== 'events' || !report.hasEvents) return tracks;

  // An event's time is already its width, and a track of nothing but zeros says nothing.
  const counters = await Promise.all(adapter.shown.filter((index) => index !== adapter.time).map(
    async (index) => counterTrack(base, adapter.counters[index], await table.values(index))));
  const eventLevels = sideBySide(base.spans);
  const events = eventLevels.length < 2 ? tracks : eventLevels.map(
    (rows, level) => ({ ...base, title: level ? '' : base.title, spans: new Spans(fields, Uint32Array.from(rows), origin) }));
  return [...events, ...counters.filter(({ counter }) => {
    const whole = counter?.peaks.measure(0, base.spans.count);
    return whole && (whole.peak > 0 || whole.lowest < 0 || whole.flags);
  })];
}

/** @returns {Promise<Layout>} */
export async function layOutTracks() {
  const byLane = await Promise.all(report.lanes.map(tracksOf));
  /** @type {Layout} */
  const layout = { tracks: [], headings: [], height: 0, endNs: 1 };
  // A pool of threads that make pipelines would push the GPU out of sight.
  /** @type {(name: string) => number} */
  const isCrowd = (name) => Number(report.lanes.filter(({ group, kind }) => group === name && kind === 'calls').length > MOST_THREADS_ABOVE);
  for (const name of [...new Set(report.lanes.map(({ group }) => group))].sort((a, b) => isCrowd(a) - isCrowd(b))) {
    const lanes = byLane.filter(([first]) => first?.lane.group === name);
    if (!lanes.length) continue;
    layout.headings.push({ name, top: layout.height });
    layout.height += HEADING_HEIGHT + LANE_GAP;
    for (const tracks of lanes) {
      for (const track of tracks) {
        track.top = layout.height;
        layout.tracks.push(track);
        layout.height += track.height;
        layout.endNs = Math.max(layout.endNs, track.spans.endNs);
      }
      layout.height += LANE_GAP;
    }
  }
  return layout;
}
