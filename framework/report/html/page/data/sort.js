// Ordering a million rows without a pause: a radix sort, several times quicker than comparing.

import { compareText } from 'page/format.js';

/**
 * @param {number} count
 * @returns {Uint32Array} 0, 1, 2 and so on.
 */
export function allRows(count) {
  const rows = new Uint32Array(count);
  for (let i = 0; i < count; i++) rows[i] = i;
  return rows;
}

/**
 * @param {Float64Array} keys
 * @param {boolean} descending
 * @returns {Uint16Array} Four digits a key, the least significant first, that order as it does.
 */
function toDigits(keys, descending) {
  const signed = new Float64Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    signed[i] = Number.isNaN(keys[i]) ? Infinity : (descending ? -keys[i] : keys[i]) + 0;
  }
  const halves = new Int32Array(signed.buffer);
  for (let i = 0; i < halves.length; i += 2) {
    const negative = halves[i + 1] >> 31;
    halves[i] ^= negative;
    halves[i + 1] ^= negative | 0x80000000;
  }
  return new Uint16Array(signed.buffer);
}

/**
 * @param {Float64Array} keys
 * @param {boolean} descending
 * @returns {Uint32Array} The rows. Ties keep their order, and NaN comes last in both directions.
 */
export function sortedRows(keys, descending) {
  const count = keys.length;
  const digits = toDigits(keys, descending);
  let rows = allRows(count);
  /** @type {Uint32Array} */
  let spare = new Uint32Array(count);
  for (let place = 0; place < 4; place++) {
    const starts = new Uint32Array(65537);
    for (let i = 0; i < count; i++) starts[digits[4 * i + place] + 1]++;
    if (starts[digits[place] + 1] === count) continue;
    for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
    for (let i = 0; i < count; i++) spare[starts[digits[4 * rows[i] + place]]++] = rows[i];
    [rows, spare] = [spare, rows];
  }
  return rows;
}

/**
 * @param {Float64Array} ids
 * @param {string[]} texts By id.
 * @returns {Float64Array} Keys that sort the rows by their texts, the empty ones last.
 */
export function textKeys(ids, texts) {
  const ranks = new Map([...new Set(texts)].sort(compareText).map((text, rank) => [text, rank]));
  const byId = texts.map((text) => (text ? ranks.get(text) ?? NaN : NaN));
  return ids.map((id) => byId[id]);
}
