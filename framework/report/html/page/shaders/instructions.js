// One shader's listing, block by block, with its register pressure and the chosen instruction's details.

import { button, definitions, el, onKeys } from 'page/dom.js';
import { compareText } from 'page/format.js';
import { countedRegisters, nameIn } from 'page/shaders/document.js';
import { Lines } from 'page/shaders/lines.js';
import { peakOf, pressureChart } from 'page/shaders/pressure.js';

/** @typedef {import('page/shaders/document.js').Target} Target */
/** @typedef {import('page/shaders/code.js').Code} Code */
/** @typedef {import('page/shaders/code.js').Instruction} Instruction */

/**
 * @param {Target} target
 * @param {Code} code
 * @param {Instruction} instruction
 * @returns {HTMLElement}
 */
function detailsOf(target, { instructions, registers, sources }, { reads, writes, waits, source, line }) {
  const names = (/** @type {number[]} */ indexes) => indexes.map((index) => registers[index]).sort(compareText).join(' ');
  const awaited = waits.map(({ type, index }) => `${instructions[index].offset.toString(16)} (${nameIn(target.dependency_types, type)})`);
  const file = sources[source];
  return definitions([
    ['Source', file && `${file.name}:${line}  ${file.lines[line - 1] ?? ''}`.trim()],
    ['Waits for', awaited.join(', ')], ['Reads', names(reads)], ['Writes', names(writes)],
  ]);
}

/**
 * @param {Target} target
 * @param {Code} code
 * @returns {Pick<import('page/shaders/lines.js').LinesOptions, 'heading' | 'lines'>}
 */
function linesOf(target, { instructions }) {
  const types = countedRegisters(target);
  const titles = ['addr', ...types.map(({ name }) => name)];
  const widths = [instructions.at(-1)?.offset.toString(16).length ?? 0, ...types.map(() => 3)]
    .map((width, column) => Math.max(width, titles[column].length));
  const aligned = (/** @type {string[]} */ cells) => cells.map((cell, column) => cell.padStart(widths[column])).join(' ');
  return {
    heading: aligned(titles),
    lines: instructions.map(({ text, offset, live, padding }) => ({
      numbers: aligned([offset.toString(16), ...types.map(({ id }) => (padding ? '' : `${live[id]}`))]),
      text,
      kind: padding ? 'absent' : undefined,
    })),
  };
}

export class InstructionPane {
  #details = el('div', { class: 'instruction', 'aria-live': 'polite' },
    el('span', { class: 'hint' }, 'Choose an instruction to see its source and what it waits for.'));
  #target;
  #chart;

  /**
   * @param {Target} target
   * @param {Code} code
   * @param {string} key Its name in the address.
   * @param {(instruction: Instruction) => void} onChoose
   */
  constructor(target, code, key, onChoose) {
    const { instructions, blocks } = code;
    this.#target = target;
    this.code = code;
    const blockAt = new Map(blocks.map((block) => [block.first, block]));
    this.lines = new Lines({
      ...linesOf(target, code),
      name: `Code for ${target.target}`,
      key,
      above: (index) => this.#headingOf(blockAt.get(index)),
      onChoose: (index) => {
        this.#describe();
        onChoose(instructions[index]);
      },
    });
    const types = countedRegisters(target);
    this.#chart = types.length ? pressureChart(types, code, (index) => this.lines.choose(index)) : undefined;
    onKeys(this.lines.scroller, {
      m: () => types.length && this.lines.choose(peakOf(code, types[0].id)),
      Enter: () => {
        const { cursor } = this.lines;
        const exits = blocks.find(({ end }) => cursor < end)?.successors.map(({ index }) => blocks[index].first) ?? [];
        const first = exits.find((index) => index !== cursor + 1) ?? exits[0];
        if (first !== undefined && blockAt.has(cursor + 1)) this.lines.choose(first);
      },
    });
    this.elements = [this.#chart?.canvas, this.lines.element, this.#details];
  }

  /**
   * @param {URLSearchParams} params
   * @returns {void}
   */
  restore(params) {
    this.lines.restore(params);
    if (this.lines.cursor >= 0) this.#describe();
  }

  /**
   * Marks the instructions that come from a line of the source, and goes to the first.
   * @param {string} file
   * @param {number} line
   * @returns {void}
   */
  showLine(file, line) {
    const { instructions, sources } = this.code;
    const indexes = [...instructions.keys()].filter(
      (index) => instructions[index].line === line && sources[instructions[index].source]?.name === file);
    if (indexes.length) {
      this.lines.point(indexes[0]);
      this.#describe();
    }
    this.lines.mark(indexes);
  }

  /** @returns {void} */
  #describe() {
    const instruction = this.code.instructions[this.lines.cursor];
    this.#details.replaceChildren(detailsOf(this.#target, this.code, instruction));
    this.lines.mark(instruction.waits.map(({ index }) => index));
    this.#chart?.mark(this.lines.cursor);
  }

  /**
   * @param {import('page/shaders/code.js').Block | undefined} block
   * @returns {HTMLElement | undefined}
   */
  #headingOf(block) {
    return block && el('div', { class: 'block' }, el('b', {}, block.name),
      block.loopDepth > 0 && el('span', { class: 'tag' }, `loop depth ${block.loopDepth}`),
      ...block.successors.map(({ type, index }) => {
        const { name, first } = this.code.blocks[index];
        const way = button(`${nameIn(this.#target.branch_types, type)} → ${name}`, 'Go there', () => this.lines.choose(first));
        // There may be thousands. Enter on a branch does the same.
        way.tabIndex = -1;
        return way;
      }));
  }
}
