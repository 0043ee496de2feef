// One stage of a pipeline as cards side by side: one for each target, and its source. Choosing a line
// in one shows it in the others.

import { el } from 'page/dom.js';
import { readCode } from 'page/shaders/code.js';
import { targets } from 'page/shaders/document.js';
import { figuresOf, statisticsOf } from 'page/shaders/figures.js';
import { InstructionPane } from 'page/shaders/instructions.js';
import { SourcePane, hasSource } from 'page/shaders/source.js';

/**
 * @typedef {object} Cards
 * @property {HTMLElement[]} ofTargets
 * @property {HTMLElement | undefined} ofSource
 * @property {HTMLElement[]} statistics Within the targets' cards.
 * @property {boolean} hasCode
 * @property {(params: URLSearchParams) => void} restore Once they are in the document.
 */

/** The parameters that say where in the code the user is. */
export const PLACE_KEYS = [...targets.map((_, index) => `code${index}`), 'source'].flatMap((key) => [key, `${key}.top`]);

/**
 * @param {import('page/shaders/document.js').Target} target
 * @param {import('page/shaders/document.js').Shader | undefined} shader
 * @param {InstructionPane | undefined} pane
 * @returns {HTMLElement}
 */
function targetCard(target, shader, pane) {
  const about = [target.family_name, !target.machine_code && target.family_name !== target.isa && `listed as ${target.isa}`, shader?.stage].filter(Boolean);
  const title = el('h2', { title: target.back_end ?? undefined }, target.target, el('small', {}, `  ${about.join(' · ')}`));
  return el('section', { class: 'card target' }, title, ...(shader && pane
    ? [figuresOf(shader), statisticsOf(target, shader), ...pane.elements]
    : [el('p', { class: 'problem missing' }, shader?.problem ?? 'The compiler made no such shader for this target.')]));
}

/**
 * @param {(import('page/shaders/document.js').Shader | undefined)[]} shaders By target.
 * @returns {Promise<Cards>}
 */
export async function shaderCards(shaders) {
  const codes = await Promise.all(shaders.map((shader) => (shader?.code ? readCode(shader.code) : undefined)));
  const panes = codes.map((code, index) => code && new InstructionPane(targets[index], code, `code${index}`,
    ({ source: file, line }) => source?.showLine(code.sources[file]?.name, line)));
  const sourced = codes.find((code) => code && hasSource(code));
  /** @type {SourcePane | undefined} */
  const source = sourced && new SourcePane(sourced, targets[codes.indexOf(sourced)].target,
    (file, line) => panes.forEach((pane) => pane?.showLine(file, line)));
  const ofTargets = targets.map((target, index) => targetCard(target, shaders[index], panes[index]));
  return {
    ofTargets,
    statistics: ofTargets.flatMap((card) => /** @type {HTMLElement | null} */ (card.querySelector('.statistics')) ?? []),
    ofSource: source?.element,
    hasCode: codes.some(Boolean),
    restore(params) {
      for (const pane of panes) pane?.restore(params);
      source?.lines.restore(params);
    },
  };
}
