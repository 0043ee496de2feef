// The filter box's language. A row must match every term:
//
//     blur   "two words"   label:blur   kind=draw   gpu.time>1.5ms   frame=3   gpu.time=missing

import { report } from 'page/data/report.js';
import { NOT_APPLICABLE, QUALITIES, reasonOf } from 'page/data/values.js';
import { BYTE_UNITS, TIME_UNITS } from 'page/format.js';

/** @typedef {import('page/widgets/columns.js').Column} Column */
/** @typedef {(row: number) => boolean} Test */

// A number may have a space before its unit, as the page prints it.
const TERM = /(?:([^\s"<>=!:]+)\s*(<=|>=|!=|<|>|==?|:)\s*)?(?:"([^"]*)"?|((?<=[<>=:]\s*)[-+−]?[\d.,]+ (?:[nµum]?s|(?:[KMG]i)?B|%)(?!\S)|\S+))/gi;

/** @type {Record<string, (keys: Float64Array, limit: number) => Test>} */
const COMPARISONS = {
  '<': (keys, limit) => (row) => keys[row] < limit,
  '<=': (keys, limit) => (row) => keys[row] <= limit,
  '>': (keys, limit) => (row) => keys[row] > limit,
  '>=': (keys, limit) => (row) => keys[row] >= limit,
  '=': (keys, limit) => (row) => keys[row] === limit,
  ':': (keys, limit) => (row) => keys[row] === limit,
  '!=': (keys, limit) => (row) => keys[row] < limit || keys[row] > limit,
};

/** @type {Record<string, [string, number][]>} */
const SUFFIXES = { ns: [...TIME_UNITS, ['us', 1e3]], bytes: BYTE_UNITS };

/** A filter that cannot be understood. Its message is for the user. */
export class FilterError extends Error {}

/**
 * @param {string} text
 * @param {Column} column
 * @returns {number}
 */
function parseNumber(text, { title, unit = '' }) {
  const bare = text.replace('−', '-').replace(/^[-+]?[1-9]\d{0,2}(,\d{3})+(?!\d)/, (grouped) => grouped.replaceAll(',', ''));
  const [, digits, suffix] = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?(.*)$/i.exec(bare) ?? [];
  const units = SUFFIXES[unit] ?? [[unit, 1], ['k', 1e3], ['M', 1e6], ['G', 1e9]];
  const scale = suffix ? units.find(([name]) => name.toLowerCase() === suffix.toLowerCase())?.[1] : 1;
  if (!digits || !scale) {
    const example = SUFFIXES[unit] ? `1.5${SUFFIXES[unit][1][0]}` : '1500 or 1.5k';
    throw new FilterError(`“${text}” is no value of ${title}: write it like ${example}`);
  }
  // 1.1 * 1000 is not 1100.
  return scale === 1 ? Number(digits) : Number((Number(digits) * scale).toPrecision(15));
}

/**
 * @param {NonNullable<Column['text']>} text
 * @param {string} operator
 * @param {string} wanted In lower case.
 * @returns {Test}
 */
function textTest({ ids, texts }, operator, wanted) {
  const matching = Uint8Array.from(texts, (each) => Number(operator === ':'
    ? each.toLowerCase().includes(wanted)
    : (each.toLowerCase() === wanted) === (operator === '=')));
  return (row) => matching[ids[row]] === 1;
}

/**
 * @param {Column} column
 * @param {string} operator
 * @param {string} wanted
 * @returns {Test}
 */
function columnTest(column, operator, wanted) {
  const word = wanted.toLowerCase();
  const { text, states } = column;
  const equality = [':', '=', '!='].includes(operator);
  if (text && equality) return textTest(text, operator, word);
  if (text) throw new FilterError(`${column.title} is text: use “:”, “=” or “!=”`);
  const flag = QUALITIES.find(({ name }) => name === word)?.flag;
  if (states && equality && (flag || word === 'missing')) {
    /** @type {Test} */
    const has = flag
      ? (row) => (states[row] & flag) !== 0
      : (row) => reasonOf(states[row]) !== 0 && reasonOf(states[row]) !== NOT_APPLICABLE;
    return operator === '!=' ? (row) => !has(row) : has;
  }
  const { unitOf } = column;
  // Among rows of several units, "1ms" can only be about times.
  const suffix = /[a-zµ]*$/.exec(word)?.[0];
  const unit = column.unit ?? Object.keys(SUFFIXES).find(
    (each) => unitOf && SUFFIXES[each].some(([name]) => name.toLowerCase() === suffix));
  const test = COMPARISONS[operator](column.keys(), parseNumber(wanted, { ...column, unit }));
  return unitOf && unit ? (row) => unitOf(row) === unit && test(row) : test;
}

/**
 * @param {string} filter
 * @param {Column[]} columns
 * @returns {Test[]}
 * @throws {FilterError}
 */
export function parseFilter(filter, columns) {
  const texts = columns.flatMap(({ text }) => (text ? [text] : []));
  const terms = [...filter.matchAll(TERM)];
  // Every term must match anyway.
  const isJoint = (/** @type {string} */ term, /** @type {number} */ place) => /^(and|&&)$/i.test(term) && place > 0 && place < terms.length - 1;
  return terms.filter(([term], place) => !isJoint(term, place)).map(([term, name, operator, quoted, bare]) => {
    const column = columns.find(({ title }) => title.toLowerCase() === name?.toLowerCase());
    if (column) return columnTest(column, operator.replace('==', '='), quoted ?? bare);
    // Names such as Renderer::draw look like a column's term.
    const wanted = (name ? term : quoted ?? bare).toLowerCase();
    if (name && !texts.some((text) => text.texts.some((each) => each.toLowerCase().includes(wanted)))) {
      const isHidden = report.adapters.some(({ counters }) => counters.some((counter) => counter.name.toLowerCase() === name.toLowerCase()));
      throw new FilterError(isHidden
        ? `${name} is not shown here: Counters chooses the columns`
        : `No column is called “${name}”, and no name contains “${term}”`);
    }
    const tests = texts.map((text) => textTest(text, ':', wanted));
    return (row) => tests.some((test) => test(row));
  });
}

/**
 * @param {Uint32Array} rows
 * @param {Test[]} tests
 * @returns {Uint32Array} Those that pass them all.
 */
export function filterRows(rows, tests) {
  return tests.reduce((left, test) => {
    const kept = new Uint32Array(left.length);
    let count = 0;
    for (let i = 0; i < left.length; i++) {
      if (test(left[i])) kept[count++] = left[i];
    }
    return kept.subarray(0, count);
  }, rows);
}
