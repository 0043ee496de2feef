// The figures at the top of the overview, and the chart of frames.

import { report, shownCounters } from 'page/data/report.js';
import { sortedRows } from 'page/data/sort.js';
import { card, el } from 'page/dom.js';
import { plain } from 'page/format.js';
import { link } from 'page/links.js';
import { frameChart } from 'page/overview/frame_chart.js';
import { valueNode } from 'page/widgets/value.js';

/**
 * @param {string} name
 * @param {import('page/dom.js').Child} value
 * @param {string} [href]
 * @returns {HTMLElement}
 */
function figure(name, value, href) {
  return el(href ? 'a' : 'div', { class: 'card figure', href }, el('span', {}, name), el('strong', {}, value));
}

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @returns {Promise<HTMLElement[]>}
 */
export async function headline(adapter) {
  const { total, frames, time } = adapter;
  if (!report.hasEvents) {
    return [el('div', { class: 'figures wide' }, ...(await shownCounters(adapter, total)).map(
      ({ counter, values }) => figure(counter.name, valueNode(values, 0, counter.unit))))];
  }
  const { events } = await total.fields('events');
  const figures = el('div', { class: 'figures wide' },
    time >= 0 && figure('GPU time', valueNode(await total.values(time), 0, 'ns')),
    figure('Events', plain(events[0]), link('events')));
  if (frames.rows < 2) return [figures];
  figures.append(figure('Frames', plain(frames.rows), link('frames')));
  if (time < 0) return [figures];

  const times = await frames.values(time);
  const timed = sortedRows(times.numbers, false).filter((row) => !Number.isNaN(times.numbers[row]));
  if (!timed.length) return [figures];
  /** @type {(fraction: number) => number} By nearest rank, so that each figure is a real frame. */
  const rowAt = (fraction) => timed[Math.ceil(fraction * timed.length) - 1];
  const among = timed.length < frames.rows ? ` of ${plain(timed.length)} timed` : '';
  for (const [name, fraction] of Object.entries({ 'Median GPU frame': 0.5, '95th percentile': 0.95, 'Slowest GPU frame': 1 })) {
    const row = rowAt(fraction);
    figures.append(figure(name + among, valueNode(times, row, 'ns'), link('timeline', { table: frames.id, row })));
  }
  const chart = card('GPU time by frame', await frameChart(frames, times, times.numbers[rowAt(0.9)]));
  chart.classList.add('wide');
  return [figures, chart];
}
