// Live registers along a shader's code, over bands that mark its loops. Padding is left out.

import { paintedCanvas } from 'page/widgets/canvas.js';

/** @typedef {import('page/shaders/code.js').Code} Code */

const LEGEND_HEIGHT = 18;

/**
 * @param {Code} code
 * @param {number} type
 * @returns {number} The first instruction at which most are live.
 */
export function peakOf({ instructions }, type) {
  return instructions.reduce((peak, { live }, index) => (live[type] > instructions[peak].live[type] ? index : peak), 0);
}

/**
 * @param {import('page/shaders/code.js').Instruction[]} instructions
 * @param {number} type
 * @param {number} width
 * @returns {number[]} For each pixel, the most that any of its instructions holds; NaN for padding.
 */
function peaksByPixel(instructions, type, width) {
  const peaks = new Array(width).fill(NaN);
  const scale = width / instructions.length;
  instructions.forEach(({ live, padding }, index) => {
    if (padding) return;
    for (let x = Math.floor(index * scale); x < Math.min(width, (index + 1) * scale); x++) peaks[x] = Math.max(peaks[x] || 0, live[type]);
  });
  return peaks;
}

/**
 * @param {import('page/shaders/document.js').Entry[]} types Of register.
 * @param {Code} code
 * @param {(instruction: number) => void} onPick
 * @returns {{canvas: HTMLCanvasElement, mark: (instruction: number) => void}}
 */
export function pressureChart(types, code, onPick) {
  const count = code.instructions.findLastIndex(({ padding }) => !padding) + 1;
  const instructions = code.instructions.slice(0, count);
  const peaks = types.map(({ id }) => peakOf(code, id));
  const mosts = types.map(({ id }, index) => instructions[peaks[index]]?.live[id] ?? 0);
  const legends = types.map(({ name }, index) => `${name}: peak ${mosts[index]}`);
  let marked = -1;
  const attributes = { class: 'pressure', role: 'img', 'aria-label': `Live registers along the code. ${legends.join(', ')}` };
  const { canvas, repaint } = paintedCanvas(attributes, ({ pen, width, height, colors }) => {
    /** @type {(index: number) => number} */
    const xOf = (index) => width * index / count;
    /** @type {(live: number) => number} */
    const yOf = (live) => height - 1 - (height - LEGEND_HEIGHT - 5) * live / Math.max(1, ...mosts);
    pen.fillStyle = colors.muted;
    for (const { first, end, loopDepth } of code.blocks) {
      pen.globalAlpha = Math.min(0.5, 0.12 * loopDepth);
      pen.fillRect(xOf(first), LEGEND_HEIGHT, xOf(end - first), height);
    }
    pen.globalAlpha = 1;
    let legendX = 0;
    types.forEach(({ id }, index) => {
      pen.strokeStyle = pen.fillStyle = index ? colors.warning : colors.accent;
      pen.beginPath();
      peaksByPixel(instructions, id, width).forEach((live, x) => pen.lineTo(x + 0.5, yOf(live)));
      pen.stroke();
      pen.beginPath();
      pen.arc(xOf(peaks[index] + 0.5), yOf(mosts[index]), 3.5, 0, 2 * Math.PI);
      pen.fill();
      pen.fillText(legends[index], legendX, LEGEND_HEIGHT / 2 - 2);
      legendX += pen.measureText(legends[index]).width + 12;
    });
    pen.fillStyle = colors.text;
    if (marked >= 0) pen.fillRect(xOf(marked + 0.5), LEGEND_HEIGHT, 1, height);
  });
  canvas.addEventListener('click', ({ offsetX }) => onPick(Math.min(count - 1, Math.floor(count * offsetX / canvas.clientWidth))));
  return { canvas, mark(instruction) { marked = instruction; repaint(); } };
}
