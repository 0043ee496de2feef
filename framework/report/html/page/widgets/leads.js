// The ways on from a piece of work to other views. Each is a link and a key.

import { report } from 'page/data/report.js';
import { el, onKeys } from 'page/dom.js';
import { go, link } from 'page/links.js';
import { surveyedPipelineIds } from 'page/shaders/document.js';

/** @typedef {{key: string, title: string, href: string}} Lead */

/**
 * @param {import('page/links.js').Params} scope As ../views/events.js reads it.
 * @returns {Lead[]}
 */
export function toEvents(scope) {
  return [{ key: 'e', title: 'Events', href: link('events', scope) }];
}

/**
 * @param {number} pipeline The run's.
 * @returns {Lead[]} None if the page has no shaders of it.
 */
export function toShaders(pipeline) {
  const surveyed = surveyedPipelineIds.get(report.pipelineNames[pipeline]);
  return pipeline > 0 && surveyed !== undefined ? [{ key: 'c', title: 'Shaders', href: link('shaders', { pipeline: surveyed }) }] : [];
}

/**
 * @param {number | undefined} pipeline The run's, or none.
 * @returns {Lead[]}
 */
export function fromPipeline(pipeline) {
  return pipeline ? [...toShaders(pipeline), ...toEvents({ pipeline })] : [];
}

/**
 * @param {HTMLElement} listener Takes the keys.
 * @returns {{element: HTMLElement, offer: (leads: Lead[]) => void}}
 */
export function leadBar(listener) {
  const element = el('span', { class: 'leads' });
  /** @type {Record<string, () => void>} */
  const keys = {};
  onKeys(listener, keys);
  return {
    element,
    offer(leads) {
      for (const key of Object.keys(keys)) delete keys[key];
      for (const { key, href } of leads) keys[key] = () => go(href);
      element.replaceChildren(...leads.map(({ key, title, href }) => el('a', { href }, title, el('kbd', {}, key.toUpperCase()))));
    },
  };
}
