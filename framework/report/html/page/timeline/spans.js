// Spans in the order of their starts, indexed so that painting costs by the pixel and not by the
// span.

import { FLAGS } from 'page/data/manifest.js';
import { sortedRows } from 'page/data/sort.js';

/**
 * @param {Float64Array} sorted
 * @param {number} limit
 * @param {number} from
 * @returns {number} The first index from `from` on whose number is above `limit`.
 */
function firstAbove(sorted, limit, from) {
  let [low, high] = [from, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] > limit) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Spans {
  /** The latest end so far, which rises even where spans overlap. */
  #reach;
  /** The sum of the durations before each span. */
  #busy;

  /**
   * @param {Record<'start' | 'duration' | 'flags', Float64Array>} table
   * @param {Uint32Array} candidates Rows of it. Those with no time are left out.
   * @param {number} originNs
   */
  constructor({ start, duration, flags }, candidates, originNs) {
    let rows = new Uint32Array(candidates.length);
    let count = 0;
    let ordered = true;
    for (const row of candidates) {
      if (flags[row] & FLAGS.untimed) continue;
      ordered &&= count === 0 || start[row] >= start[rows[count - 1]];
      rows[count++] = row;
    }
    const timed = rows = rows.subarray(0, count);
    if (!ordered) rows = Uint32Array.from(sortedRows(Float64Array.from(timed, (row) => start[row]), false), (i) => timed[i]);

    this.rows = rows;
    this.count = count;
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.#reach = new Float64Array(count);
    this.#busy = new Float64Array(count + 1);
    for (let i = 0, reach = -Infinity; i < count; i++) {
      this.starts[i] = start[rows[i]] - originNs;
      this.ends[i] = this.starts[i] + duration[rows[i]];
      this.#reach[i] = reach = Math.max(reach, this.ends[i]);
      this.#busy[i + 1] = this.#busy[i] + duration[rows[i]];
    }
    this.endNs = this.#reach[count - 1] ?? 0;
  }

  /**
   * @param {number} timeNs
   * @param {number} from
   * @returns {number} The first span that has not ended before then, or `count`.
   */
  firstReaching(timeNs, from = 0) {
    return firstAbove(this.#reach, timeNs - 1e-3, from);
  }

  /**
   * @param {number} timeNs
   * @param {number} from
   * @returns {number} The first span that starts after then, or `count`.
   */
  firstAfter(timeNs, from = 0) {
    return firstAbove(this.starts, timeNs, from);
  }

  /**
   * @param {number} fromNs
   * @param {number} toNs
   * @returns {number} The share of that time which spans cover, from 0 to 1.
   */
  coverage(fromNs, toNs) {
    const first = this.firstReaching(fromNs);
    const end = this.firstAfter(toNs, first);
    if (first >= end) return 0;
    const outside = Math.max(0, fromNs - this.starts[first]) + Math.max(0, this.ends[end - 1] - toNs);
    return Math.max(0, Math.min(1, (this.#busy[end] - this.#busy[first] - outside) / (toNs - fromNs)));
  }

  /**
   * @param {number} timeNs
   * @returns {{index: number, distanceNs: number}} There must be a span.
   */
  nearest(timeNs) {
    const after = this.firstAfter(timeNs);
    const behind = after > 0 ? Math.max(0, timeNs - this.ends[after - 1]) : Infinity;
    const ahead = after < this.count ? this.starts[after] - timeNs : Infinity;
    return behind <= ahead ? { index: after - 1, distanceNs: behind } : { index: after, distanceNs: ahead };
  }
}
