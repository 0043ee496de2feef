// The highest value in any stretch of a counter's track, and whether any there is missing or marked,
// in logarithmic time. So zooming out never hides a spike or a gap.

import { NOT_APPLICABLE, hasNumber, reasonOf } from 'page/data/values.js';

const FAN_OUT = 16;
export const HAS_GAP = 1;
export const HAS_MARK = 2;

export class Peaks {
  /** @type {{numbers: Float32Array, flags: Uint8Array}[]} Each sums up the one before. */
  #levels = [];
  /** The results of `measure`. */
  peak = -Infinity;
  flags = 0;

  /**
   * @param {import('page/data/values.js').Values} values
   * @param {Uint32Array} rows
   */
  constructor({ numbers, states }, rows) {
    let level = { numbers: new Float32Array(rows.length), flags: new Uint8Array(rows.length) };
    let lowest = 0;
    for (let i = 0; i < rows.length; i++) {
      const state = states[rows[i]];
      const number = numbers[rows[i]];
      level.numbers[i] = Number.isNaN(number) ? -Infinity : number;
      if (number < lowest) lowest = number;
      if (state && reasonOf(state) !== NOT_APPLICABLE) level.flags[i] = hasNumber(state) ? HAS_MARK : HAS_GAP;
    }
    this.lowest = lowest;
    for (this.#levels.push(level); level.numbers.length > FAN_OUT; this.#levels.push(level)) {
      const below = level;
      const length = Math.ceil(below.numbers.length / FAN_OUT);
      level = { numbers: new Float32Array(length).fill(-Infinity), flags: new Uint8Array(length) };
      for (let i = 0; i < below.numbers.length; i++) {
        const group = (i / FAN_OUT) | 0;
        if (below.numbers[i] > level.numbers[group]) level.numbers[group] = below.numbers[i];
        level.flags[group] |= below.flags[i];
      }
    }
  }

  /**
   * Sets `peak`, which is -Infinity if there is no number, and `flags`. It runs for every pixel, so
   * it allocates nothing.
   * @param {number} first
   * @param {number} end
   * @returns {this}
   */
  measure(first, end) {
    let peak = -Infinity;
    let found = 0;
    for (let depth = 0; first < end; depth++) {
      const { numbers, flags } = this.#levels[depth];
      const top = depth === this.#levels.length - 1;
      while (first < end && (top || first % FAN_OUT || end % FAN_OUT)) {
        const i = top || first % FAN_OUT ? first++ : --end;
        if (numbers[i] > peak) peak = numbers[i];
        found |= flags[i];
      }
      first /= FAN_OUT;
      end /= FAN_OUT;
    }
    this.peak = peak;
    this.flags = found;
    return this;
  }
}
