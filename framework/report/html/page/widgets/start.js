// When a row's work began, told from the start of the run.

import { FLAGS } from 'page/data/manifest.js';
import { timeOrigin } from 'page/data/report.js';
import { el } from 'page/dom.js';
import { moment } from 'page/format.js';

/**
 * @param {number} startNs
 * @param {number} flags
 * @returns {HTMLElement}
 */
export function startNode(startNs, flags) {
  if (flags & FLAGS.untimed) return el('span', { class: 'missing', title: 'It was not timed' }, 'missing');
  const text = moment(startNs, 1000, 1e6);
  return flags & FLAGS.unaligned
    ? el('span', { class: 'marked', title: "estimated: the GPU's clock could not be matched with the CPU's" }, `~${text}`)
    : el('span', {}, text);
}

/**
 * @param {import('page/data/table.js').Table} table
 * @returns {Promise<import('page/widgets/columns.js').Column>}
 */
export async function startColumn(table) {
  const [{ start, flags }, origin] = await Promise.all([table.fields('start', 'flags'), timeOrigin()]);
  return {
    title: 'Start',
    width: 118,
    unit: 'ns',
    ordinal: true,
    cell: (row) => startNode(start[row] - origin, flags[row]),
    keys: () => start.map((time, row) => (flags[row] & FLAGS.untimed ? NaN : time - origin)),
  };
}
