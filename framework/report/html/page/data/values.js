// What a value is. Its state has the reason why it is missing in the low byte, and the flags of its
// quality above that, both numbered as in gputally/abi/value.h.

/**
 * @typedef {object} Values A column of them.
 * @property {Float64Array} numbers NaN where there is none, so that nothing can take it for 0.
 * @property {Uint16Array} states
 */

export const NOT_APPLICABLE = 2;
export const ESTIMATED = 1 << 8;
const PARTIAL = 16 << 8;

/** The same marks as in the command's tables. */
export const QUALITIES = [
  { flag: ESTIMATED, name: 'estimated', mark: '~', meaning: 'estimated' },
  { flag: 2 << 8, name: 'inflated', mark: '^', meaning: 'inflated: timed beside a costly sampler' },
  { flag: 4 << 8, name: 'unreliable', mark: '!', meaning: 'unreliable on this hardware or driver' },
  { flag: 8 << 8, name: 'unconfirmed', mark: '?', meaning: 'unconfirmed: not checked on hardware' },
  { flag: PARTIAL, name: 'partial', mark: '*', meaning: 'partial: only the part that was measured' },
];

/**
 * @param {number} state
 * @returns {number} 0 if it is not missing.
 */
export function reasonOf(state) {
  return state & 0xff;
}

/**
 * @param {number} state
 * @returns {boolean}
 */
export function hasNumber(state) {
  return !(state & 0xff) || (state & PARTIAL) !== 0;
}

/**
 * @param {number} state
 * @returns {string}
 */
export function marksOf(state) {
  return QUALITIES.map(({ flag, mark }) => (state & flag ? mark : '')).join('');
}

/**
 * @param {ArrayLike<number>} states
 * @returns {Set<number>} Those that occur, but for that of a plain measurement.
 */
export function unusualStates(states) {
  const found = new Set();
  for (let i = 0, last = 0; i < states.length; i++) {
    if (states[i] && states[i] !== last) found.add(last = states[i]);
  }
  return found;
}
