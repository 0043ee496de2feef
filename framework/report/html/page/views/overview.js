// The first view: what was run, what it cost, and what must be said about the figures.

import { ofMedians } from 'page/data/basis.js';
import { report } from 'page/data/report.js';
import { card, definitions, el } from 'page/dom.js';
import { counted, plain } from 'page/format.js';
import { numberIn, remember } from 'page/links.js';
import { labelFlames, topPipelines } from 'page/overview/breakdown.js';
import { headline } from 'page/overview/headline.js';
import { legend, valueNode } from 'page/widgets/value.js';

/** @typedef {import('page/data/report.js').Adapter} Adapter */
/** @typedef {import('page/data/manifest.js').Facts} Facts */

/**
 * @param {Adapter} adapter
 * @returns {Promise<HTMLElement>}
 */
async function totals({ counters, total }) {
  const values = await Promise.all(counters.map((_, index) => total.values(index)));
  const lines = counters.map(({ name, unit, description, formula, problem }, index) => el('tr', {},
    el('td', { class: 'text', title: [description, formula].filter(Boolean).join('\n') }, name,
      problem && el('small', { class: 'problem' }, problem)),
    el('td', {}, valueNode(values[index], 0, unit))));
  return card('Totals', el('div', { class: 'scroller' }, el('table', { class: 'plain' }, ...lines)),
    legend(values.map(({ states }) => states[0])));
}

/**
 * @param {Facts} facts
 * @param {Adapter | undefined} adapter
 * @returns {HTMLElement}
 */
function about(facts, adapter) {
  const passes = adapter ? `, in ${counted(adapter.passes, 'pass')}${facts.rotating ? ' rotated over frames' : ''}` : '';
  const section = card('This run', definitions([
    ['Command', el('code', {}, facts.command)],
    ['Adapter', adapter?.name],
    ['Driver', adapter && `${adapter.driver} ${adapter.driverInfo}`.trim()],
    ['Sampled', `${facts.onlyTotals ? 'as a whole' : `by ${facts.sampling}`}${passes}`],
    ['Repeats', facts.repeats > 1 && `${facts.repeats}; the timeline, frames and events show repeat ${facts.shownRepeat + 1}`],
    ['Recorded', `${facts.date} by gputally ${facts.version}`],
  ]));
  section.classList.add('wide', 'about');
  return section;
}

/**
 * @param {Facts} facts
 * @returns {HTMLElement | undefined}
 */
function whereTimeWent({ summary }) {
  const lines = Object.entries(summary);
  if (!lines.length) return undefined;
  const section = card('Where the time went',
    definitions(lines.map(([heading, text]) => [heading[0].toUpperCase() + heading.slice(1), text])));
  section.classList.add('wide', 'about');
  return section;
}

/**
 * @param {Facts} facts
 * @param {boolean} failures
 * @returns {HTMLElement | undefined}
 */
function notes({ notes: all, complete, lostEvents }, failures) {
  const texts = all.filter(({ failure }) => failure === failures).map(({ text }) => text);
  if (failures && !complete) {
    texts.unshift(`This run is incomplete${lostEvents ? `: ${plain(lostEvents)} of its events were lost` : ''}.`);
  }
  if (!texts.length) return undefined;
  return el('ul', { class: `notes wide${failures ? ' failure' : ''}` }, ...texts.map((text) => el('li', {}, text)));
}

/** @type {import('page/views/all.js').View} */
export const overview = {
  id: 'overview',
  title: 'Overview',
  available: () => Boolean(report.facts),
  basis: ofMedians,
  async create(/** @type {Adapter | undefined} */ adapter) {
    const facts = /** @type {Facts} */ (report.facts);
    const figures = adapter?.total.rows
      ? [...await headline(adapter), await labelFlames(adapter), await topPipelines(adapter), await totals(adapter)]
      : [];
    const element = el('div', { class: 'overview', tabindex: -1 },
      el('div', {}, notes(facts, true), whereTimeWent(facts), ...figures, notes(facts, false), about(facts, adapter)));
    element.addEventListener('scroll', () => element.isConnected && remember({ top: Math.round(element.scrollTop) || '' }));
    return { element, show: (params) => element.scrollTo(0, numberIn(params, 'top') ?? 0) };
  },
};
