// Painting one track: spans as named boxes, or a counter as bars.

import { FLAGS } from 'page/data/manifest.js';
import { ESTIMATED } from 'page/data/values.js';
import { quantity } from 'page/format.js';
import { colorOf } from 'page/theme.js';
import { HAS_GAP, HAS_MARK } from 'page/timeline/peaks.js';
import { GUTTER } from 'page/timeline/viewport.js';
import { valueText } from 'page/widgets/value.js';

/** @typedef {import('page/widgets/canvas.js').Surface} Surface */
/** @typedef {import('page/timeline/tracks.js').Track} Track */
/** @typedef {import('page/timeline/viewport.js').Viewport} Viewport */

export const INK = '#151a23';
const FRAME_COLORS = ['#c3cad6', '#aab3c3'];

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} room
 * @returns {string} As much of it as fits.
 */
export function fitted(pen, text, room) {
  let kept = text.slice(0, Math.ceil(room / 3));
  for (let width; kept && (width = pen.measureText(kept).width) > room - (kept === text ? 0 : 9);) {
    kept = kept.slice(0, Math.min(kept.length - 1, Math.floor(kept.length * (room - 9) / width)));
  }
  return kept === text ? text : kept.length > 1 ? `${kept.replace(/[\ud800-\udbff]$/, '')}…` : '';
}

/**
 * Spans narrower than a pixel share one, which is as strong as they are dense.
 * @param {Surface} surface
 * @param {Viewport} viewport
 * @param {Track} track
 * @param {number} y
 * @returns {void}
 */
export function paintSpans({ pen, width }, viewport, { spans, nameOf, flags, lane, height }, y) {
  /** @type {(index: number) => string} */
  const fillOf = (index) => (lane.kind === 'frames' ? FRAME_COLORS[index % 2] : colorOf(nameOf(spans.rows[index])));
  const end = spans.firstAfter(viewport.toNs);
  for (let index = spans.firstReaching(viewport.fromNs); index < end;) {
    const left = Math.max(GUTTER, viewport.xOf(spans.starts[index]));
    const size = Math.min(width, viewport.xOf(spans.ends[index])) - left;
    if (size < 1.5) {
      const x = Math.floor(left);
      const next = Math.max(index + 1, spans.firstReaching(viewport.timeAt(x + 1), index));
      pen.globalAlpha = 0.5 + 0.5 * spans.coverage(viewport.timeAt(x), viewport.timeAt(x + 1));
      pen.fillStyle = fillOf((index + next - 1) >>> 1);
      pen.fillRect(x, y, Math.max(1, left + size - x), height - 2);
      index = next;
      continue;
    }
    pen.globalAlpha = 1;
    pen.fillStyle = fillOf(index);
    pen.fillRect(left, y, size > 4 ? size - 1 : size, height - 2);
    if (size > 28) {
      const row = spans.rows[index];
      const name = (flags[row] & FLAGS.unaligned ? '~ ' : '') + nameOf(row);
      const text = fitted(pen, name, size - 10);
      pen.fillStyle = INK;
      pen.fillText(text, left + 5, y + height / 2 - 0.5);
      const duration = size > 110 && text === name ? quantity(spans.ends[index] - spans.starts[index], 'ns') : '';
      const after = duration && pen.measureText(text).width + 12;
      if (after && after + pen.measureText(duration).width < size - 6) {
        pen.globalAlpha = 0.7;
        pen.fillText(duration, left + after, y + height / 2 - 0.5);
      }
    }
    index++;
  }
  pen.globalAlpha = 1;
}

/**
 * The scale fits what is in sight. Marked values are in the warning colour, and a missing one is a
 * pale band, never a bar of no height.
 * @param {Surface} surface
 * @param {Viewport} viewport
 * @param {Track} track
 * @param {number} y
 * @returns {void}
 */
export function paintCounter({ pen, width, colors }, viewport, { spans, counter, height }, y) {
  if (!counter) return;
  const { peaks, unit } = counter;
  const end = spans.firstAfter(viewport.toNs);
  let index = spans.firstReaching(viewport.fromNs);
  const { peak, flags, lowest } = peaks.measure(index, end);
  const [floor, room] = [y + height - 3, height - 9];
  const scale = room / (Math.max(peak, unit === '%' ? 100 : 0) - lowest || 1);
  pen.fillStyle = colors.muted;
  if (peak > -Infinity) {
    const marked = flags & HAS_MARK ? counter.values.states[spans.rows[index]] & ~0xff || ESTIMATED : 0;
    pen.fillText(`peak ${valueText(Number(peak.toPrecision(7)), marked, unit)}`, 20, y + 30);
  } else if (flags & HAS_GAP) {
    pen.fillText('missing', 20, y + 30);
  }
  pen.fillStyle = colors.line;
  pen.fillRect(GUTTER, floor, width, 1);

  while (index < end) {
    let left = Math.max(GUTTER, viewport.xOf(spans.starts[index]));
    let size = Math.min(width, viewport.xOf(spans.ends[index])) - left;
    let next = index + 1;
    if (size < 1.5) {
      size = Math.max(1, size + left % 1);
      left = Math.floor(left);
      next = Math.max(next, spans.firstReaching(viewport.timeAt(left + 1), index));
    }
    peaks.measure(index, next);
    if (peaks.flags & HAS_GAP) {
      pen.globalAlpha = 0.22;
      pen.fillStyle = colors.warning;
      pen.fillRect(left, floor - room, size, room);
      pen.globalAlpha = 1;
      if (size > 56) pen.fillText('missing', left + 6, floor - room / 2);
    }
    if (peaks.peak > -Infinity) {
      const tall = Math.max(1, (peaks.peak - lowest) * scale);
      pen.fillStyle = peaks.flags & HAS_MARK ? colors.warning : colors.accent;
      pen.fillRect(left, floor - tall, size > 4 ? size - 1 : size, tall);
    }
    index = next;
  }
}
