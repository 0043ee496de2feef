// A shader's source, its files one after another, with the number of instructions that each line makes.

import { report } from 'page/data/report.js';
import { el } from 'page/dom.js';
import { targets } from 'page/shaders/document.js';
import { Lines } from 'page/shaders/lines.js';

/** @typedef {import('page/shaders/code.js').Code} Code */

/**
 * @param {Code} code
 * @returns {boolean}
 */
export function hasSource({ sources }) {
  return sources.some(({ lines }) => lines.length);
}

/** @returns {string} */
export function whyNoSource() {
  if (report.facts && !report.facts.keepsPrivate) {
    return 'No source: a run keeps it only with --keep-private, and only of a shader that was compiled with it (-g).';
  }
  return targets.some((target) => !target.machine_code)
    ? 'No source: the shader was compiled without it (-g).'
    : 'No source: the shader was compiled without it (-g), or this driver gives none with its machine code.';
}

export class SourcePane {
  /** @type {Map<string, number>} By file: the index of its first line. */
  #firsts = new Map();

  /**
   * @param {Code} code
   * @param {string} targetName The code's.
   * @param {(file: string, line: number) => void} onChoose
   */
  constructor({ instructions, sources }, targetName, onChoose) {
    const places = sources.flatMap(({ name, lines }) => lines.map((text, index) => ({ file: name, line: index + 1, text, count: 0 })));
    places.forEach(({ file, line }, index) => line === 1 && this.#firsts.set(file, index));
    for (const { source, line } of instructions) {
      const place = places[this.#indexOf(sources[source]?.name, line)];
      if (place?.line === line) place.count++;
    }
    const width = Math.max('line'.length, String(places.length).length);
    /** @type {(line: number | string, count: number | string) => string} */
    const aligned = (line, count) => `${String(line).padStart(width)} ${String(count).padStart(6)}`;
    this.lines = new Lines({
      name: 'Source',
      key: 'source',
      heading: aligned('line', 'instrs'),
      lines: places.map(({ line, text, count }) => ({ numbers: aligned(line, count || ''), text })),
      above: (index) => (places[index].line === 1 ? el('div', { class: 'block' }, el('b', {}, places[index].file)) : undefined),
      onChoose: (index) => onChoose(places[index].file, places[index].line),
    });
    this.element = el('section', { class: 'card source' },
      el('h2', {}, 'Source', el('small', {}, `  with the instructions on ${targetName}`)), this.lines.element);
  }

  /**
   * @param {string | undefined} file
   * @param {number} line
   * @returns {void}
   */
  showLine(file, line) {
    const index = this.#indexOf(file, line);
    if (index >= 0) this.lines.point(index);
  }

  /**
   * @param {string | undefined} file
   * @param {number} line
   * @returns {number} NaN if its text is absent.
   */
  #indexOf(file, line) {
    return (this.#firsts.get(file ?? '') ?? NaN) + (line || NaN) - 1;
  }
}
