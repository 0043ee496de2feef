// Showing a value, so that a missing one never looks like a number nor an estimate like a
// measurement.

import { report } from 'page/data/report.js';
import { NOT_APPLICABLE, QUALITIES, hasNumber, marksOf, reasonOf } from 'page/data/values.js';
import { el } from 'page/dom.js';
import { plain, quantity } from 'page/format.js';

/**
 * @param {number} state
 * @returns {string[]} What must be said of a value in this state.
 */
function caveats(state) {
  const reason = reasonOf(state);
  const why = report.reasons[reason] ?? report.reasons.at(-1);
  const qualities = QUALITIES.filter(({ flag }) => state & flag).map(({ meaning }) => meaning);
  return reason ? [...qualities, reason === NOT_APPLICABLE ? why : `missing: ${why}`] : qualities;
}

/**
 * @param {number} number
 * @param {number} state
 * @param {string} unit
 * @returns {string}
 */
export function valueText(number, state, unit) {
  if (hasNumber(state)) return marksOf(state) + quantity(number, unit);
  return reasonOf(state) === NOT_APPLICABLE ? '–' : 'missing';
}

/**
 * @param {import('page/data/values.js').Values} values
 * @param {number} row
 * @param {string} unit
 * @returns {HTMLElement}
 */
export function valueNode({ numbers, states }, row, unit) {
  const state = states[row];
  const exact = hasNumber(state) ? [`${plain(numbers[row])} ${unit}`] : [];
  const kind = reasonOf(state) === NOT_APPLICABLE ? 'absent' : hasNumber(state) ? 'marked' : 'missing';
  return el('span', { class: state ? kind : undefined, title: [...exact, ...caveats(state)].join('\n') },
    valueText(numbers[row], state, unit));
}

/**
 * The same, with its caveats spelled out beside it.
 * @param {import('page/data/values.js').Values} values
 * @param {number} row
 * @param {string} unit
 * @returns {HTMLElement}
 */
export function explainedValue(values, row, unit) {
  const state = values.states[row];
  const said = state && reasonOf(state) !== NOT_APPLICABLE ? caveats(state).join('; ') : '';
  return el('span', {}, valueNode(values, row, unit),
    said && el('small', {}, ` ${said.replace(/^missing: /, '')}`));
}

/**
 * @param {Iterable<number>} states Those that a view shows.
 * @returns {HTMLElement} What their marks mean.
 */
export function legend(states) {
  /** @type {Map<string, HTMLElement>} */
  const entries = new Map();
  for (const state of states) {
    for (const { flag, mark, meaning } of QUALITIES) {
      if (state & flag) entries.set(meaning, el('b', { class: 'marked' }, mark));
    }
    const reason = reasonOf(state);
    if (reason) {
      entries.set(caveats(reason)[0].replace(/^missing: /, ''),
        el('b', { class: reason === NOT_APPLICABLE ? 'absent' : 'missing' }, valueText(NaN, reason, '')));
    }
  }
  return el('p', { class: 'legend' },
    ...[...entries].map(([meaning, mark]) => el('span', {}, mark, ` ${meaning}`)));
}
