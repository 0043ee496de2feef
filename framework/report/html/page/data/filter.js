// The filter box's language. A row must match every term, or every term on one side of an "or":
//
//     blur   "two words"   label:blur   kind=draw   gpu.time>1.5ms   frame=3   gpu.time=missing

import { NOT_APPLICABLE, QUALITIES, reasonOf } from 'page/data/values.js';
import { BYTE_UNITS, TIME_UNITS, quantity } from 'page/format.js';

/** @typedef {import('page/widgets/columns.js').Column} Column */
/** @typedef {NonNullable<Column['text']>} Texts */
/** @typedef {(row: number) => boolean} Test */

// A number may have a space before its unit, as the page prints it.
const TERM = /(?:("[^"]+"|[^\s"<>=!:]+)\s*(<=|>=|!=|<|>|==?|:)\s*)?(?:"([^"]*)"?|((?<=[<>=:]\s*)[~^!?*]*[-+−]?[\d.,]+ (?:[nµum]?s|(?:[KMG]i)?B|%)(?!\S)|\S+))/gi;

/** @type {Record<string, (keys: Float64Array, limit: number) => Test>} */
const COMPARISONS = {
  '<': (keys, limit) => (row) => keys[row] < limit,
  '<=': (keys, limit) => (row) => keys[row] <= limit,
  '>': (keys, limit) => (row) => keys[row] > limit,
  '>=': (keys, limit) => (row) => keys[row] >= limit,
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
  const bare = text.replace(/^[~^!?*]+/, '').replace('−', '-').replace(/^[-+]?[1-9]\d{0,2}(,\d{3})+(?!\d)/, (grouped) => grouped.replaceAll(',', ''));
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
 * A number is equal to what the page prints for it, too.
 * @param {Float64Array} keys
 * @param {number} limit
 * @param {string} unit
 * @param {boolean} wanted
 * @returns {Test}
 */
function equalityTest(keys, limit, unit, wanted) {
  const printed = quantity(limit, unit);
  const reach = Math.max(Math.abs(limit) / 100, 0.05);
  return (row) => !Number.isNaN(keys[row]) && wanted === (
    keys[row] === limit || (Math.abs(keys[row] - limit) <= reach && quantity(keys[row], unit) === printed));
}

/**
 * @param {Texts} text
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
  const [keys, limit] = [column.keys(), parseNumber(wanted, { ...column, unit })];
  const test = equality ? equalityTest(keys, limit, unit ?? '', operator !== '!=') : COMPARISONS[operator](keys, limit);
  return unitOf && unit ? (row) => unitOf(row) === unit && test(row) : test;
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {number} How many letters must be added, dropped or changed.
 */
function editDistance(from, to) {
  let costs = Array.from({ length: to.length + 1 }, (_, length) => length);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let k = 0; k < to.length; k++) next.push(Math.min(next[k] + 1, costs[k + 1] + 1, costs[k] + Number(from[i] !== to[k])));
    costs = next;
  }
  return costs[to.length];
}

/**
 * @param {string} name
 * @param {string[]} titles
 * @returns {string} What to write in its place.
 */
function adviceFor(name, titles) {
  const distances = titles.map((title) => title.toLowerCase()).map(
    (title) => (title.includes(name) ? 1 - name.length / title.length : editDistance(name, title)));
  const least = Math.min(...distances);
  return least <= Math.max(2, name.length / 3) ? `Did you mean ${titles[distances.indexOf(least)]}?` : `There are ${titles.join(', ')}`;
}

/**
 * @typedef {object} Vocabulary What a filter can speak of.
 * @property {Column[]} columns
 * @property {Texts[]} texts Where a plain word is looked for.
 * @property {string[]} titles Of all columns that there are, for advice.
 */

/**
 * @param {RegExpMatchArray} match Of TERM.
 * @param {Vocabulary} vocabulary
 * @returns {Test}
 */
function termTest([term, spelledName, operator, quoted, bare], { columns, texts, titles }) {
  const name = spelledName?.replaceAll('"', '').toLowerCase();
  const column = columns.find(({ title }) => title.toLowerCase() === name);
  if (column) return columnTest(column, operator.replace('==', '='), quoted ?? bare);
  // Names such as Renderer::draw and add<float> look like a column's term.
  const wanted = (name ? term : quoted ?? bare).toLowerCase();
  if (/[<>=:]/.test(wanted) && !texts.some((text) => text.texts.some((each) => each.toLowerCase().includes(wanted)))) {
    if (name) throw new FilterError(`No column is called “${name}”. ${adviceFor(name, titles)}`);
    if (bare) throw new FilterError(`“${term}” needs a column and a value, as in ${titles[0]}=…`);
  }
  const tests = texts.map((text) => textTest(text, ':', wanted));
  return (row) => tests.some((test) => test(row));
}

/**
 * @param {string} filter
 * @param {Vocabulary} vocabulary
 * @returns {Test[]}
 * @throws {FilterError}
 */
export function parseFilter(filter, vocabulary) {
  /** @type {Test[][]} */
  const alternatives = [[]];
  [...filter.matchAll(TERM)].forEach((match, place, { length }) => {
    const joint = place > 0 && place < length - 1 ? match[0].toLowerCase() : '';
    if (joint === 'or' || joint === '||') alternatives.unshift([]);
    else if (joint !== 'and' && joint !== '&&') alternatives[0].push(termTest(match, vocabulary));
  });
  return alternatives.length > 1 ? [(row) => alternatives.some((tests) => tests.every((test) => test(row)))] : alternatives[0];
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
