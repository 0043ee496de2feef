// The heading of a comparison: which two runs it is of, and what must be said of them.

import { el } from 'page/dom.js';
import { counted, visible } from 'page/format.js';

/**
 * @param {import('page/data/comparison.js').Comparison['runs']} runs
 * @param {import('page/dom.js').Child[]} more
 * @returns {HTMLElement}
 */
export function sides(runs, ...more) {
  return el('div', { class: 'sides' },
    ...runs.map(({ name, command, date, repeats }, side) => el('div', { class: 'card', title: visible(command) },
      el('i'), el('b', {}, side ? 'New ' : 'Base '), visible(name), el('small', {}, ` ${counted(repeats, 'repeat')}, ${date}`))),
    ...more);
}

/**
 * @param {string[]} texts
 * @returns {HTMLElement | false}
 */
export function notesOf(texts) {
  return texts.length > 0 && el('ul', { class: 'notes' }, ...texts.map((text) => el('li', {}, visible(text))));
}
