// One shader at a time, on each target side by side: its figures, register pressure and code.

import { definitions, el } from 'page/dom.js';
import { plain, quantity, visible } from 'page/format.js';
import { link } from 'page/links.js';
import { codeListing } from 'page/shaders/code.js';
import { targets } from 'page/shaders/document.js';

/** @typedef {import('page/shaders/document.js').Shader} Shader */

const FIGURES = [
  ['Instructions', 'code.instructions'], ['Bytes', 'code.bytes'], ['Registers', 'code.vector_registers'],
  ['Spills', 'code.spills'], ['Scratch', 'code.scratch_bytes'], ['Shared', 'code.shared_bytes'],
];

/** A compiler may merge stages, as "vertex+geometry", and not alike for every target. */
const stagesOf = (/** @type {Shader} */ { stage }) => stage.split('+');

/**
 * @param {Shader} shader
 * @returns {HTMLElement}
 */
function figuresOf({ values, occupancy, wave_size: waveSize = null, mix = {} }) {
  const waves = occupancy?.waves ?? null;
  const mixText = Object.entries(mix).sort((a, b) => b[1] - a[1]).map(([name, count]) => `${plain(count)} ${name}`).join(', ');
  return el('div', { class: 'shader-figures' },
    definitions([
      ...FIGURES.map(([title, counter]) => {
        const value = values[counter];
        return /** @type {[string, string | false]} */ ([title, value !== null && plain(value)]);
      }),
      ['Wave size', waveSize !== null && plain(waveSize)],
      ['Waves', waves !== null && `${waves} of ${occupancy?.most}`],
    ]),
    el('p', { class: 'marked' }, occupancy?.advice),
    el('p', { class: 'hint', title: mixText }, mixText));
}

/**
 * @param {import('page/shaders/document.js').Target} target
 * @param {Shader | undefined} shader
 * @returns {HTMLElement}
 */
function targetCard(target, shader) {
  const title = el('h2', { title: visible(target.back_end ?? '') },
    visible(target.target), el('small', {}, `  ${visible(target.family_name)}  ${shader?.stage ?? ''}`));
  if (!shader || shader.problem) {
    return el('section', { class: 'card' }, title,
      el('p', { class: 'problem missing' }, visible(shader?.problem ?? 'The compiler made no such shader for this target.')));
  }
  return el('section', { class: 'card' }, title, figuresOf(shader), ...codeListing(target, shader));
}

/**
 * @param {Shader} shader
 * @returns {HTMLElement}
 */
function pipelineLink({ pipeline, name, measured }) {
  const time = measured?.time_ns ?? null;
  return el('a', { href: link('shaders', { pipeline }), title: visible(name) }, el('span', {}, visible(name)),
    measured && el('small', {}, time !== null ? quantity(time, 'ns') : measured.events ? 'not timed' : 'did not run'));
}

/** @type {import('page/views/all.js').View} */
export const shaders = {
  id: 'shaders',
  title: 'Shaders',
  available: () => targets.length > 0,
  async create() {
    const links = [...new Map(targets[0].shaders.map((shader) => [shader.pipeline, shader])).values()].map(pipelineLink);
    const chips = el('div', { class: 'chips' });
    const cards = el('div', { class: 'targets' });
    return {
      element: el('div', { class: 'shaders' }, el('aside', { 'aria-label': 'Pipelines' }, ...links), el('div', {}, chips, cards)),
      show(params) {
        const asked = Number(params.get('pipeline'));
        const pipeline = links[asked] ? asked : 0;
        const byTarget = targets.map((target) => target.shaders.filter((shader) => shader.pipeline === pipeline));
        const stages = [...new Set(byTarget.flat().flatMap(stagesOf))];
        const stage = stages.find((each) => each === params.get('stage')) ?? stages.find((each) => each === 'fragment') ?? stages[0];
        links.forEach((each, index) => each.toggleAttribute('aria-current', index === pipeline));
        chips.replaceChildren(...stages.filter(Boolean).map((each) => el('a', {
          href: link('shaders', { pipeline, stage: each }), 'aria-current': each === stage ? 'true' : undefined,
        }, each)));
        cards.replaceChildren(...targets.map(
          (target, index) => targetCard(target, byTarget[index].find((shader) => stagesOf(shader).includes(stage)))));
      },
    };
  },
};
