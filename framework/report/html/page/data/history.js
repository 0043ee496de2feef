// The document "history", which framework/trend/page.c writes: each figure over many runs, and its
// changes. Texts in its tables are numbers of the page's words.

import { report } from 'page/data/report.js';
import { Table } from 'page/data/table.js';
import { NOT_APPLICABLE } from 'page/data/values.js';

/**
 * @typedef {import('page/data/manifest.js').TableRef} TableRef
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {string} date
 * @property {string} adapter
 * @property {number} setup Only runs that have the same are compared.
 * @property {string} changed The conditions that are not those of the run before.
 *
 * @typedef {object} History
 * @property {string} summary
 * @property {boolean} perFrame
 * @property {string[]} notes
 * @property {Run[]} runs
 * @property {TableRef} figures Work, counter and unit.
 * @property {TableRef} points Figure, run and a value, in that order. A figure may have none.
 * @property {TableRef} changes The costliest first: figure, kind, from, to, before, after, share (of
 *   the total), also (what changed with it) and inherited.
 *
 * @typedef {object} Change
 * @property {string} kind
 * @property {number} from The last run before it.
 * @property {number} to
 * @property {number} before
 * @property {number} after
 *
 * @typedef {object} Figure
 * @property {string} work
 * @property {string} counter
 * @property {string} unit
 * @property {import('page/data/values.js').Values} values By run.
 * @property {Change[]} changes
 */

export const runHistory = /** @type {History | undefined} */ (report.documents.history);

/**
 * @param {History} history
 * @returns {Promise<{figures: Record<'work' | 'counter' | 'unit', Float64Array>,
 *   changes: Record<'figure' | 'kind' | 'from' | 'to' | 'before' | 'after' | 'share' | 'also' | 'inherited', Float64Array>,
 *   latest: Float64Array, changeCounts: Float64Array, figureAt: (index: number) => Figure}>}
 *   `changes` lacks the inherited ones. `latest` has each figure's last value, or NaN if it never had one.
 */
export async function readHistory(history) {
  const pointTable = new Table(history.points);
  const [figures, changes, points, values] = await Promise.all([
    new Table(history.figures).fields('work', 'counter', 'unit'),
    new Table(history.changes).fields('figure', 'kind', 'from', 'to', 'before', 'after', 'share', 'also', 'inherited'),
    pointTable.fields('figure', 'run'), pointTable.values(0)]);
  const { words } = report;
  const latest = new Float64Array(history.figures.rows).fill(NaN);
  const firstPoints = new Uint32Array(latest.length);
  points.figure.forEach((figure, row) => {
    if (figure !== points.figure[row - 1]) firstPoints[figure] = row;
    if (!Number.isNaN(values.numbers[row])) latest[figure] = values.numbers[row];
  });
  /** @type {Change[][]} */
  const byFigure = Array.from(latest, () => []);
  changes.figure.forEach((figure, row) => byFigure[figure].push({
    kind: words[changes.kind[row]], from: changes.from[row], to: changes.to[row], before: changes.before[row], after: changes.after[row],
  }));
  return {
    figures,
    changes: /** @type {typeof changes} */ (Object.fromEntries(Object.entries(changes).map(
      ([name, column]) => [name, column.filter((_, row) => !changes.inherited[row])]))),
    latest,
    changeCounts: Float64Array.from(byFigure, ({ length }) => length),
    figureAt(index) {
      const numbers = new Float64Array(history.runs.length).fill(NaN);
      const states = new Uint16Array(history.runs.length).fill(NOT_APPLICABLE);
      for (let row = firstPoints[index]; points.figure[row] === index; row++) {
        numbers[points.run[row]] = values.numbers[row];
        states[points.run[row]] = values.states[row];
      }
      return {
        work: words[figures.work[index]],
        counter: words[figures.counter[index]],
        unit: words[figures.unit[index]],
        values: { numbers, states },
        changes: byFigure[index],
      };
    },
  };
}
