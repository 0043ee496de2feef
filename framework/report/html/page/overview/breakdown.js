// Where the time goes: the labels as a flame graph, and the costliest pipelines.

import { report } from 'page/data/report.js';
import { card, el } from 'page/dom.js';
import { counted } from 'page/format.js';
import { link } from 'page/links.js';
import { colorOf } from 'page/theme.js';
import { labelRows } from 'page/views/labels.js';
import { pipelineRows } from 'page/views/pipelines.js';
import { bar } from 'page/widgets/columns.js';
import { toShaders } from 'page/widgets/leads.js';
import { valueNode, valueText } from 'page/widgets/value.js';

const LEVELS = 6;
const LEVEL_HEIGHT = 28;
const NARROWEST_PERCENT = 0.2;
const TOP_PIPELINES = 8;

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @returns {Promise<HTMLElement | undefined>}
 */
export async function labelFlames(adapter) {
  const { label, parents, shares, nameOf, scopeOf } = await labelRows(adapter);
  const graph = el('div', { class: 'flames' });
  /** Where each row's next child starts, and how deep it is. */
  const next = new Map([[-1, { left: 0, level: 0 }]]);
  let levels = 0;
  parents.forEach((parent, row) => {
    const place = next.get(parent);
    const width = shares.numbers[row];
    if (!place || !(width > 0)) return;
    const { left, level } = place;
    place.left += width;
    if (width < NARROWEST_PERCENT || level >= LEVELS) return;
    next.set(row, { left, level: level + 1 });
    levels = Math.max(levels, level + 1);
    const share = valueText(width, shares.states[row], '%');
    graph.append(el('a', {
      href: link('events', scopeOf(row)),
      title: `${report.labelPaths[label[row]] || nameOf(row)}\n${share}`,
      tabindex: width < 5 ? -1 : undefined,
      style: `left:${left}%;width:${width}%;top:${level * LEVEL_HEIGHT}px;background:${label[row] ? colorOf(nameOf(row)) : '#b9c0cc'}`,
    }, width >= 2 && nameOf(row), width >= 2 && el('small', {}, ` ${share}`)));
  });
  if (!levels || !label.some((id) => id)) return undefined;
  graph.style.height = `${levels * LEVEL_HEIGHT}px`;
  const section = card('Time by label', graph);
  section.classList.add('wide');
  return section;
}

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @returns {Promise<HTMLElement | undefined>}
 */
export async function topPipelines(adapter) {
  const { pipeline, names, shares, scopeOf } = await pipelineRows(adapter);
  if (!report.hasEvents || !shares.numbers.some((share) => share > 0)) return undefined;
  const times = adapter.time >= 0 && await adapter.pipelines.values(adapter.time);
  const lines = names.slice(0, TOP_PIPELINES).map((name, row) => el('tr', {},
    el('td', { class: 'text name' }, el('a', { href: link('events', scopeOf(row)), title: name }, name),
      ...toShaders(pipeline[row]).map(({ href }) => el('a', { class: 'more', href }, 'shaders'))),
    el('td', {}, el('span', { class: 'share' }, bar(shares.numbers[row], name), valueNode(shares, row, '%'))),
    el('td', { class: 'narrow' }, times && valueNode(times, row, 'ns'))));
  return card('Costliest pipelines', el('table', { class: 'plain' }, ...lines),
    names.length > lines.length && el('a', { class: 'more', href: link('pipelines') }, `All ${counted(names.length, 'pipeline')}`));
}
