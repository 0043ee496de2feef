// Unpacks the tables that ../../columns.c writes.
//
// A column is a series of blocks, each a <script data-column="TABLE/NAME"> that holds zlib data in
// base64: little-endian numbers of data-width bytes. By data-coding they are doubles ("float"),
// distances from data-base ("offset"), or each a distance from the one before ("step").
// Value N of a row is the columns numberN and stateN.

import { inflate } from 'page/data/packed.js';
import { hasNumber } from 'page/data/values.js';

/** @typedef {import('page/data/values.js').Values} Values */

/** @type {Record<string, {new (buffer: ArrayBuffer): ArrayLike<number>}>} */
const ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: Float64Array };

/** @type {Map<string, HTMLElement[]>} */
const blocks = new Map();
for (const block of document.scripts) {
  const key = block.dataset.column;
  if (key && !blocks.get(key)?.push(block)) blocks.set(key, [block]);
}

/**
 * @param {Float64Array} numbers
 * @param {DOMStringMap} packing
 * @returns {void}
 */
function decode(numbers, { coding, base }) {
  let from = Number(base);
  if (coding === 'step') {
    for (let i = 0; i < numbers.length; i++) numbers[i] = from += numbers[i];
  } else if (from) {
    for (let i = 0; i < numbers.length; i++) numbers[i] += from;
  }
}

/**
 * @param {string} key
 * @param {number} rows
 * @returns {Promise<Float64Array>}
 */
async function unpack(key, rows) {
  const column = new Float64Array(rows);
  const parts = blocks.get(key) ?? [];
  let filled = 0;
  (await Promise.all(parts.map(inflate))).forEach((buffer, index) => {
    const packed = new ARRAYS[parts[index].dataset.width ?? ''](buffer);
    column.set(packed, filled);
    decode(column.subarray(filled, filled += packed.length), parts[index].dataset);
  });
  if (filled !== rows) throw new Error(`column ${key} has ${filled} of its ${rows} rows`);
  return column;
}

/** Each column is unpacked once, when it is first asked for. */
export class Table {
  /** @type {Map<string, Promise<Float64Array>>} */
  #columns = new Map();
  /** @type {Map<number, Promise<Values>>} */
  #values = new Map();

  /** @param {import('page/data/manifest.js').TableRef} reference */
  constructor({ id, rows }) {
    this.id = id;
    this.rows = rows;
  }

  /**
   * @template {string} Name
   * @param {Name[]} names
   * @returns {Promise<Record<Name, Float64Array>>}
   */
  async fields(...names) {
    const entries = await Promise.all(names.map(async (name) => {
      const column = this.#columns.get(name) ?? unpack(`${this.id}/${name}`, this.rows);
      this.#columns.set(name, column);
      return [name, await column];
    }));
    return Object.fromEntries(entries);
  }

  /**
   * @param {number} index
   * @returns {Promise<Values>}
   */
  values(index) {
    const values = this.#values.get(index) ?? this.#unpackValues(index);
    this.#values.set(index, values);
    return values;
  }

  /**
   * @param {number} index
   * @returns {Promise<Values>}
   */
  async #unpackValues(index) {
    const [numbers, wideStates] = await Promise.all(
      ['number', 'state'].map((part) => unpack(`${this.id}/${part}${index}`, this.rows)));
    const states = new Uint16Array(wideStates);
    for (let i = 0; i < states.length; i++) {
      if (!hasNumber(states[i])) numbers[i] = NaN;
    }
    return { numbers, states };
  }
}
