// A shader's figures on one target. One that the target cannot give is left out.

import { definitions, el } from 'page/dom.js';
import { plain } from 'page/format.js';

/** @typedef {import('page/shaders/document.js').Shader} Shader */

const FIGURES = Object.entries({
  Instructions: 'code.instructions',
  Bytes: 'code.bytes',
  Registers: 'code.vector_registers',
  Spills: 'code.spills',
  Scratch: 'code.scratch_bytes',
  Shared: 'code.shared_bytes',
});

/** @type {Record<string, string>} */
const RESOURCES = {
  vector_registers: 'vector registers', scalar_registers: 'scalar registers', shared_bytes: 'shared memory', workgroups: "the workgroup's size",
};

/**
 * @param {Shader} shader
 * @returns {string}
 */
function limitOf({ occupancy }) {
  const resources = (occupancy?.limited_by ?? []).map((resource) => RESOURCES[resource] ?? resource);
  return [resources.length && `Waves are limited by ${resources.join(' and ')}`, occupancy?.advice].filter(Boolean).join(': ');
}

/**
 * @param {Shader} shader
 * @returns {HTMLElement}
 */
export function figuresOf(shader) {
  const { values, occupancy, wave_size: waveSize = null } = shader;
  const waves = occupancy?.waves ?? null;
  return el('div', { class: 'shader-figures' },
    definitions([
      ...FIGURES.map(([title, counter]) => {
        const value = values[counter] ?? null;
        return /** @type {[string, string | false]} */ ([title, value !== null && plain(value)]);
      }),
      ['Wave size', waveSize !== null && plain(waveSize)],
      ['Waves', waves !== null && `${waves} of ${occupancy?.most}`],
    ]),
    el('p', { class: 'marked' }, limitOf(shader)),
    shader.other_listing && el('p', { class: 'marked' }, 'The figures are of the code that ran. This compiler made other code.'));
}

/**
 * @param {import('page/shaders/document.js').Target} target
 * @param {Shader} shader
 * @returns {HTMLElement} Its instructions by category, and all that the driver says of it.
 */
export function statisticsOf(target, { mix = {}, statistics = [], figures_from: origin }) {
  /** @type {(title: string, entries: [string, number][]) => HTMLElement[]} */
  const part = (title, entries) => (entries.length
    ? [el('h3', {}, title), definitions(entries.map(([name, value]) => [name, plain(value)]))] : []);
  return el('div', { class: 'statistics', tabindex: 0, role: 'group', 'aria-label': `Statistics for ${target.target}` },
    ...part(origin === 'run' ? "The driver's, as recorded" : `The driver's: ${target.back_end}`, statistics.map(({ name, value }) => [name, value])),
    ...part(`${target.isa} instructions`, Object.entries(mix).sort((a, b) => b[1] - a[1])));
}
