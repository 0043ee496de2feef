// Live registers along a shader's code, over bands that mark its loops.

import { loopDepth } from 'page/shaders/document.js';
import { paintedCanvas } from 'page/widgets/canvas.js';

const LEGEND_HEIGHT = 16;

/**
 * @param {import('page/shaders/document.js').Shader} shader
 * @param {number} type
 * @param {number} width
 * @returns {number[]} For each pixel, the most that any of its instructions holds.
 */
function peaksByPixel({ instructions }, type, width) {
  const peaks = new Array(width).fill(0);
  const scale = width / instructions.length;
  instructions.forEach(({ live }, index) => {
    for (let x = Math.floor(index * scale); x < Math.min(width, (index + 1) * scale); x++) peaks[x] = Math.max(peaks[x], live[type]);
  });
  return peaks;
}

/**
 * @param {import('page/shaders/document.js').Target} target
 * @param {import('page/shaders/document.js').Shader} shader
 * @param {(instruction: number) => void} onPick
 * @returns {{canvas: HTMLCanvasElement, mark: (instruction: number) => void}}
 */
export function pressureChart(target, shader, onPick) {
  const count = shader.instructions.length;
  const types = target.register_types.filter(({ allocated }) => allocated);
  let marked = -1;
  const attributes = { class: 'pressure', role: 'img', 'aria-label': 'Live registers along the code' };
  const { canvas, repaint } = paintedCanvas(attributes, ({ pen, width, height, colors }) => {
    pen.fillStyle = colors.muted;
    for (const block of shader.blocks) {
      pen.globalAlpha = Math.min(0.5, 0.12 * loopDepth(shader, block));
      pen.fillRect(width * block.first_instruction / count, LEGEND_HEIGHT, width * block.instruction_count / count, height);
    }
    pen.globalAlpha = 1;
    const series = types.map(({ id }) => peaksByPixel(shader, id, width));
    const top = Math.max(1, ...series.flat());
    let legendX = 0;
    series.forEach((peaks, index) => {
      pen.strokeStyle = pen.fillStyle = index ? colors.warning : colors.accent;
      pen.beginPath();
      peaks.forEach((peak, x) => pen.lineTo(x + 0.5, height - 1 - (height - LEGEND_HEIGHT - 2) * peak / top));
      pen.stroke();
      const legend = `${types[index].name}: at most ${Math.max(...peaks)} live`;
      pen.fillText(legend, legendX, LEGEND_HEIGHT / 2);
      legendX += pen.measureText(legend).width + 16;
    });
    pen.fillStyle = colors.text;
    if (marked >= 0) pen.fillRect(width * (marked + 0.5) / count, LEGEND_HEIGHT, 1, height);
  });
  canvas.addEventListener('click', ({ offsetX }) => onPick(Math.min(count - 1, Math.floor(count * offsetX / canvas.clientWidth))));
  return { canvas, mark(instruction) { marked = instruction; repaint(); } };
}
