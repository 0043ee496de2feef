// What the timeline shows, and the moves that change it. Input and painting are elsewhere.

import { numberIn } from 'page/links.js';
import { Viewport } from 'page/timeline/viewport.js';

/** @typedef {import('page/timeline/tracks.js').Track} Track */
/** @typedef {{track: Track, index: number}} Place One span of a track. */

const FRAMES_AT_FIRST = 3;
const MOST_FRAMES_SHOWN_WHOLE = 8;

export class Scene {
  /** @type {Place | undefined} */
  selected;
  /** @type {{fromX: number, toX: number} | undefined} A stretch that is being dragged out. */
  marked;

  /** @param {import('page/timeline/tracks.js').Layout} layout */
  constructor(layout) {
    this.layout = layout;
    this.viewport = new Viewport(layout.endNs);
  }

  /** @returns {import('page/links.js').Params} All of it that an address holds. */
  get params() {
    const { track, index = 0 } = this.selected ?? {};
    return {
      from: Math.round(this.viewport.fromNs),
      length: Math.round(this.viewport.lengthNs),
      table: track?.table.id ?? '',
      row: track?.spans.rows[index] ?? '',
      counter: track?.counter ? track.title : '',
    };
  }

  /**
   * A link may name only a row of a table, which is then fitted.
   * @param {URLSearchParams} params
   * @returns {boolean} False if it names one that has no place in time.
   */
  restore(params) {
    const [fromNs, lengthNs, tableId, row] = ['from', 'length', 'table', 'row'].map((key) => numberIn(params, key));
    const holding = this.layout.tracks.filter(({ table, spans }) => table.id === tableId && spans.rows.includes(row ?? -1));
    const track = holding.find(({ counter, title }) => counter && title === params.get('counter')) ?? holding.at(0);
    this.selected = track && { track, index: track.spans.rows.indexOf(row ?? -1) };
    if (lengthNs !== undefined) this.viewport.set(fromNs ?? 0, lengthNs);
    else if (track) this.fitSelection(track.lane.kind === 'events' ? 2 : 0.1);
    else this.#showTypicalFrames();
    return row === undefined || Boolean(track);
  }

  /**
   * Many frames at once are a blur, and the first ones are rarely typical.
   * @returns {void}
   */
  #showTypicalFrames() {
    this.viewport.set(0, Infinity);
    const frames = this.layout.tracks.find(({ lane }) => lane.kind === 'frames')?.spans;
    if (frames && frames.count > MOST_FRAMES_SHOWN_WHOLE) {
      const first = frames.count >>> 1;
      this.viewport.fit(frames.starts[first], frames.ends[first + FRAMES_AT_FIRST - 1], 0.02);
    }
  }

  /** @returns {number} The middle of the selection if that is in sight, or else of the view. */
  get focusNs() {
    const { fromNs, toNs } = this.viewport;
    const { track, index = 0 } = this.selected ?? {};
    const middle = track ? (track.spans.starts[index] + track.spans.ends[index]) / 2 : NaN;
    return middle >= fromNs && middle <= toNs ? middle : (fromNs + toNs) / 2;
  }

  /**
   * @param {number} x
   * @param {number} y From the top of the first track.
   * @returns {Place | undefined}
   */
  placeAt(x, y) {
    const track = this.layout.tracks.find(({ top, height }) => y >= top && y < top + height);
    const timeNs = this.viewport.timeAt(x);
    if (!track || timeNs < this.viewport.fromNs) return undefined;
    const { index, distanceNs } = track.spans.nearest(timeNs);
    return distanceNs <= 3 * this.viewport.nsPerPixel ? { track, index } : undefined;
  }

  /**
   * Moves the selection along its track and between tracks, and keeps it in sight.
   * @param {number} spans
   * @param {number} tracks
   * @returns {void}
   */
  step(spans, tracks) {
    const all = this.layout.tracks;
    const from = this.selected;
    const track = from ? all[all.indexOf(from.track) + tracks] ?? from.track : all[0];
    const index = from?.track.spans === track.spans
      ? Math.max(0, Math.min(track.spans.count - 1, from.index + spans))
      : track.spans.nearest(this.focusNs).index;
    this.selected = { track, index };
    const { viewport } = this;
    const [start, end] = [track.spans.starts[index], track.spans.ends[index]];
    if (end <= viewport.fromNs || start >= viewport.toNs) viewport.set((start + end - viewport.lengthNs) / 2);
  }

  /**
   * @param {number} margin As for Viewport.fit.
   * @returns {void}
   */
  fitSelection(margin = 0.1) {
    if (!this.selected) return;
    const { track: { spans }, index } = this.selected;
    this.viewport.fit(spans.starts[index], spans.ends[index], margin);
  }
}
