// One shader's listing, block by block. Only the lines in sight are elements.

import { button, definitions, el, onKeys } from 'page/dom.js';
import { visible } from 'page/format.js';
import { loopDepth, nameIn } from 'page/shaders/document.js';
import { pressureChart } from 'page/shaders/pressure.js';

/** @typedef {import('page/shaders/document.js').Target} Target */
/** @typedef {import('page/shaders/document.js').Shader} Shader */

const LINE_HEIGHT = 19;

/**
 * @param {Shader} shader
 * @param {import('page/shaders/document.js').Instruction} instruction
 * @returns {string}
 */
function sourceOf({ sources }, { location }) {
  if (!location) return '';
  const text = sources.find(({ name }) => name === location.file)?.text?.split('\n')[location.line - 1] ?? '';
  return visible(`${location.file}:${location.line}  ${text.replace(/\s+/g, ' ').trim()}`);
}

/**
 * @param {Target} target
 * @param {Shader} shader
 * @param {number} index
 * @returns {HTMLElement}
 */
function detailsOf(target, shader, index) {
  const instruction = shader.instructions[index];
  const names = (/** @type {number[]} */ registers) => visible(registers.map((each) => shader.registers[each])
    .sort((a, b) => a.type - b.type || a.ordinal - b.ordinal).map(({ name }) => name).join(' '));
  const waits = instruction.waits_for.map(({ type, instruction: other }) => (
    `${shader.instructions[other].offset.toString(16)} (${nameIn(target.dependency_types, type)})`));
  return definitions([
    ['Reads', names(instruction.reads)], ['Writes', names(instruction.writes)],
    ['Waits for', waits.join(', ')], ['Source', sourceOf(shader, instruction)],
  ]);
}

/**
 * @param {Target} target
 * @param {Shader} shader
 * @returns {HTMLElement[]}
 */
export function codeListing(target, shader) {
  const { instructions, blocks } = shader;
  const types = target.register_types.filter(({ allocated }) => allocated);
  /** Instructions by their index, and each block's heading by the complement of its index. */
  const lines = blocks.flatMap((block, index) => [
    ~index, ...Array.from({ length: block.instruction_count }, (_, step) => block.first_instruction + step)]);
  const shown = el('div');
  const scroller = el('div', { class: 'code', tabindex: 0, 'aria-label': `Code for ${visible(target.target)}` },
    el('div', { style: `height: ${lines.length * LINE_HEIGHT}px` }, shown));
  const details = el('div', { class: 'instruction' }, el('span', { class: 'hint' }, 'Choose an instruction to see what it waits for.'));
  const chart = pressureChart(target, shader, choose);
  let chosen = -1;

  /** @type {(index: number) => HTMLElement} */
  const heading = (index) => {
    const block = blocks[index];
    const depth = loopDepth(shader, block);
    return el('div', { class: 'block' }, el('b', {}, visible(block.name)),
      depth > 0 && el('span', { class: 'tag' }, `loop depth ${depth}`),
      ...block.successors.map(({ type, block: next }) => button(
        `${nameIn(target.branch_types, type)} → ${visible(blocks[next].name)}`, 'Go there', () => choose(blocks[next].first_instruction))));
  };
  /** @type {(index: number) => HTMLElement} */
  const line = (index) => {
    const { text, offset, live, padding } = instructions[index];
    const awaited = instructions[chosen]?.waits_for.some(({ instruction }) => instruction === index);
    const element = el('div', { class: index === chosen ? 'chosen' : awaited ? 'awaited' : padding ? 'absent' : undefined },
      el('small', {}, offset.toString(16)),
      ...types.map(({ id, name }) => el('small', { title: `Live: ${name}` }, `${live[id]}`)),
      el('code', {}, visible(text)));
    element.addEventListener('click', () => choose(index));
    return element;
  };

  /** @returns {void} */
  function paint() {
    const first = Math.floor(scroller.scrollTop / LINE_HEIGHT);
    shown.style.translate = `0 ${first * LINE_HEIGHT}px`;
    shown.replaceChildren(...lines.slice(first, first + Math.ceil(scroller.clientHeight / LINE_HEIGHT) + 1)
      .map((each) => (each < 0 ? heading(~each) : line(each))));
  }

  /**
   * @param {number} index
   * @returns {void}
   */
  function choose(index) {
    chosen = Math.max(0, Math.min(instructions.length - 1, index));
    const top = (chosen + instructions[chosen].block + 1) * LINE_HEIGHT;
    if (top < scroller.scrollTop || top + LINE_HEIGHT > scroller.scrollTop + scroller.clientHeight) scroller.scrollTop = top - scroller.clientHeight / 2;
    details.replaceChildren(detailsOf(target, shader, chosen));
    chart.mark(chosen);
    paint();
    scroller.focus({ preventScroll: true });
  }

  scroller.addEventListener('scroll', paint);
  new ResizeObserver(paint).observe(scroller);
  onKeys(scroller, { ArrowDown: () => choose(chosen + 1), ArrowUp: () => choose(chosen - 1) });
  return [chart.canvas, scroller, details];
}
