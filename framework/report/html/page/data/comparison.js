// The documents "comparison" and "check", which ../../comparison.c writes: the rows of
// `gputally diff` and `gputally check`. Texts in their tables are numbers of the page's words.

import { report } from 'page/data/report.js';
import { Table } from 'page/data/table.js';
import { NOT_APPLICABLE } from 'page/data/values.js';

/**
 * @typedef {import('page/data/manifest.js').TableRef} TableRef
 * @typedef {import('page/data/values.js').Values} Values
 *
 * @typedef {object} Comparison Both its tables of values have the base run's first.
 * @property {{name: string, command: string, date: string, repeats: number}[]} runs
 * @property {string[]} cautions
 * @property {string[]} noise How much there is, and the smallest change that is seen.
 * @property {string} method
 * @property {number} confidence
 * @property {Record<string, string>} units By counter.
 * @property {TableRef} items An adapter's total, a label, or a pipeline under a label, each followed
 *   by all that is inside it: name, formerName, depth, shaderChanged and isPipeline.
 * @property {TableRef} differences Of item and counter: trend, change, margin, and why nothing can
 *   be concluded. Work that came or went has its whole value as its change.
 *
 * @typedef {object} Check
 * @property {string} verdict
 * @property {string} summary
 * @property {string[]} remarks
 * @property {number} findingCount The table may have only the worst.
 * @property {TableRef} findings Verdict, work, counter, unit, change, estimate, limit, reason
 *   and pipeline.
 */

export const comparison = /** @type {Comparison | undefined} */ (report.documents.comparison);
export const judgement = /** @type {Check | undefined} */ (report.documents.check);

/**
 * @param {string} trend
 * @returns {boolean} Whether it is a change beyond doubt.
 */
export function isChange(trend) {
  return ['higher', 'lower', 'added', 'removed'].includes(trend);
}

/**
 * @param {TableRef} items
 * @returns {Promise<{parents: number[], names: string[], paths: string[], shaderChanged: Float64Array,
 *   pipelines: number[]}>} A total's parent is -1. `pipelines` has the new run's of that name, or 0.
 */
export async function readItems(items) {
  const { name, formerName, depth, shaderChanged, isPipeline } = await new Table(items).fields(
    'name', 'formerName', 'depth', 'shaderChanged', 'isPipeline');
  /** @type {number[]} */
  const open = [];
  /** @type {string[]} */
  const paths = [];
  const names = Array.from(name, (word, row) => (
    report.words[word] + (report.words[formerName[row]] && ` (was ${report.words[formerName[row]]})`)));
  const parents = Array.from(depth, (level, row) => {
    open[level] = row;
    paths.push(level > 1 ? `${paths[open[level - 1]]}/${names[row]}` : names[row]);
    return open[level - 1] ?? -1;
  });
  const pipelines = Array.from(name, (word, row) => (isPipeline[row] && report.pipelineIds.get(report.words[word])) || 0);
  return { parents, names, paths, shaderChanged, pipelines };
}

/**
 * @typedef {object} Differences Of one counter, by item.
 * @property {Values[]} sides
 * @property {Float64Array} changes
 * @property {Float64Array} margins
 * @property {string[]} trends "" where the counter does not apply.
 * @property {string[]} doubts
 */

/**
 * @param {Comparison} compared
 * @returns {Promise<{changeCounts: Map<string, number>, of: (counter: string) => Differences}>}
 */
export async function readDifferences({ items, differences }) {
  const table = new Table(differences);
  const [fields, ...values] = await Promise.all([
    table.fields('item', 'counter', 'trend', 'change', 'margin', 'why'), table.values(0), table.values(1)]);
  const { words } = report;
  /** @type {Map<string, number>} */
  const changeCounts = new Map();
  fields.counter.forEach((counter, row) => {
    if (isChange(words[fields.trend[row]])) changeCounts.set(words[counter], (changeCounts.get(words[counter]) ?? 0) + 1);
  });
  return {
    changeCounts,
    of(counter) {
      const rows = new Float64Array(items.rows).fill(-1);
      fields.item.forEach((item, row) => {
        if (words[fields.counter[row]] === counter) rows[item] = row;
      });
      /** @type {(column: Float64Array) => Float64Array} */
      const numbersOf = (column) => rows.map((row) => column[row] ?? NaN);
      /** @type {(column: Float64Array) => string[]} */
      const textsOf = (column) => Array.from(rows, (row) => words[column[row]] ?? '');
      return {
        sides: values.map(({ numbers, states }) => (
          { numbers: numbersOf(numbers), states: Uint16Array.from(rows, (row) => states[row] ?? NOT_APPLICABLE) })),
        changes: numbersOf(fields.change),
        margins: numbersOf(fields.margin),
        trends: textsOf(fields.trend),
        doubts: textsOf(fields.why),
      };
    },
  };
}

/**
 * The totals, and then the innermost items that explain them: those with none inside, or whose
 * change is mostly their own, as a zone's may be. These go by how much of their change is beyond its
 * margin, and then by all of it.
 * @param {number[]} parents
 * @param {Differences} differences
 * @returns {number[]} Items.
 */
export function rankByChange(parents, { changes, margins, trends }) {
  const sizes = changes.map((change) => (Number.isNaN(change) ? -1 : Math.abs(change)));
  const sure = sizes.map((size, item) => Math.max(0, size - (margins[item] || 0)));
  const items = [...parents.keys()].filter((item) => trends[item]);
  /** @type {Map<number, number>} */
  const explained = new Map();
  for (const item of items) explained.set(parents[item], (explained.get(parents[item]) ?? 0) + Math.max(0, sizes[item]));
  const innermost = items.filter((item) => parents[item] >= 0 && (explained.get(item) ?? -1) < sizes[item] / 2);
  return [...items.filter((item) => parents[item] < 0), ...innermost.sort((a, b) => sure[b] - sure[a] || sizes[b] - sizes[a])];
}
