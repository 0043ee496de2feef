// Painting the timeline around its tracks: the ruler, the titles, the selection and the minimap.

import { report } from 'page/data/report.js';
import { moment } from 'page/format.js';
import { INK, fitted, paintCounter, paintSpans } from 'page/timeline/paint_tracks.js';
import { HEADING_HEIGHT } from 'page/timeline/tracks.js';
import { GUTTER } from 'page/timeline/viewport.js';
import { FONT, roundStep } from 'page/widgets/canvas.js';

/** @typedef {import('page/widgets/canvas.js').Surface} Surface */
/** @typedef {import('page/timeline/scene.js').Scene} Scene */

export const RULER_HEIGHT = 26;

/**
 * @param {import('page/timeline/viewport.js').Viewport} viewport
 * @returns {{x: number, text: string}[]}
 */
function ticksOf(viewport) {
  const stepNs = Math.max(1, roundStep(viewport.nsPerPixel * 110));
  const ticks = [];
  for (let time = Math.ceil(viewport.fromNs / stepNs) * stepNs; time <= viewport.toNs; time += stepNs) {
    ticks.push({ x: Math.round(viewport.xOf(time)), text: moment(time, stepNs, viewport.toNs) });
  }
  return ticks;
}

/**
 * A band marks its time on every track. Spans are pale in both themes, so the outline has two colours.
 * @param {Surface} surface
 * @param {number} x
 * @param {number} size
 * @param {number} y
 * @param {number} tall
 * @returns {void}
 */
function paintSelection({ pen, height, colors }, x, size, y, tall) {
  pen.fillStyle = pen.strokeStyle = colors.accent;
  pen.globalAlpha = 0.13;
  pen.fillRect(x, 0, size, height);
  pen.globalAlpha = 1;
  pen.lineWidth = 3;
  pen.strokeRect(x - 1.5, y - 1.5, size + 3, tall + 3);
  pen.strokeStyle = INK;
  pen.lineWidth = 2;
  if (size > 6) pen.strokeRect(x + 1, y + 1, size - 2, tall - 2);
}

/**
 * @param {Surface} surface
 * @param {Scene} scene
 * @param {number} scrollTop
 * @returns {void}
 */
export function paintTimeline(surface, { layout, viewport, selected, marked }, scrollTop) {
  const { pen, width, height, colors } = surface;
  const shift = RULER_HEIGHT - scrollTop;
  const ticks = ticksOf(viewport);
  pen.fillStyle = colors.line;
  for (const { x } of ticks) pen.fillRect(x, 0, 1, height);

  for (const track of layout.tracks) {
    const y = track.top + shift;
    if (y + track.height < RULER_HEIGHT || y > height) continue;
    const indent = track.counter ? 20 : 12;
    pen.fillStyle = track === selected?.track ? colors.accent : colors.text;
    pen.fillText(fitted(pen, track.title, GUTTER - indent - 6), indent, y + (track.counter ? 15 : 10));
    (track.counter ? paintCounter : paintSpans)(surface, viewport, track, y);
  }
  if (selected) {
    const { track, index } = selected;
    const left = Math.max(GUTTER, viewport.xOf(track.spans.starts[index]));
    const right = Math.min(width, viewport.xOf(track.spans.ends[index]));
    if (right >= left) paintSelection(surface, left, Math.max(1, right - left - 1), track.top + shift, track.height - 2);
  }
  if (marked) {
    pen.globalAlpha = 0.2;
    pen.fillStyle = colors.accent;
    pen.fillRect(marked.fromX, 0, marked.toX - marked.fromX, height);
    pen.globalAlpha = 1;
  }

  pen.font = `600 ${FONT}`;
  for (const { name, top } of layout.headings) {
    pen.fillStyle = colors.page;
    pen.fillRect(0, top + shift, width, HEADING_HEIGHT);
    pen.fillStyle = colors.text;
    pen.fillText(name, 12, top + shift + HEADING_HEIGHT / 2);
  }
  pen.font = FONT;
  pen.fillStyle = colors.panel;
  pen.fillRect(0, 0, width, RULER_HEIGHT);
  for (const { x, text } of ticks) {
    pen.fillStyle = colors.line;
    pen.fillRect(x, 6, 1, RULER_HEIGHT - 6);
    pen.fillStyle = colors.muted;
    pen.fillText(text, x + 5, RULER_HEIGHT / 2);
  }
}

/**
 * The whole run, as how busy its busiest queue was, with the part in sight marked.
 * @param {Surface} surface
 * @param {Scene} scene
 * @returns {void}
 */
export function paintMinimap({ pen, width, height, colors }, { layout, viewport }) {
  const spanned = layout.tracks.filter(({ counter, title }) => !counter && title);
  const queues = layout.tracks.filter(({ counter, lane }) => !counter && lane.kind === 'events');
  const nsPerPixel = viewport.endNs / (width - GUTTER);
  pen.fillStyle = colors.muted;
  pen.fillText(queues.length && report.hasEvents ? 'GPU busy, whole run' : 'Whole run', 12, height / 2);
  pen.globalAlpha = 0.45;
  for (let x = 0; x < width - GUTTER; x += 2) {
    let busiest = 0;
    for (const { spans } of queues.length ? queues : spanned) {
      busiest = Math.max(busiest, spans.coverage(x * nsPerPixel, (x + 2) * nsPerPixel));
    }
    const tall = busiest && Math.max(1, busiest * (height - 8));
    pen.fillRect(GUTTER + x, height - tall, 2, tall);
  }
  const [left, size] = [GUTTER + viewport.fromNs / nsPerPixel, Math.max(2, viewport.lengthNs / nsPerPixel)];
  pen.fillStyle = pen.strokeStyle = colors.accent;
  pen.globalAlpha = 0.2;
  pen.fillRect(left, 0, size, height);
  pen.globalAlpha = 1;
  pen.lineWidth = 1.5;
  pen.strokeRect(left, 1, size, height - 2);
}
