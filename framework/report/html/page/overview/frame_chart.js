// A bar for each frame's GPU time. Where frames outnumber the pixels, a bar is its slowest frame.

import { go, link } from 'page/links.js';
import { quantity } from 'page/format.js';
import { paintedCanvas, roundStep } from 'page/widgets/canvas.js';
import { valueText } from 'page/widgets/value.js';

const [LEFT, TOP, BOTTOM] = [64, 8, 20];

/**
 * @param {import('page/data/table.js').Table} table Of frames.
 * @param {import('page/data/values.js').Values} times
 * @param {number} typicalNs A time that most frames stay below; far slower ones are cut off.
 * @returns {Promise<HTMLCanvasElement>}
 */
export async function frameChart(table, { numbers, states }, typicalNs) {
  const { frame } = await table.fields('frame');
  const slowest = numbers.reduce((most, time) => (time > most ? time : most), 1);
  const step = roundStep(Math.min(slowest, 2.5 * typicalNs || slowest) / 4);
  const ceiling = step * Math.ceil(Math.min(slowest, 2.5 * typicalNs || slowest) / step);
  /** @type {number[]} The row that each bar stands for. */
  let bars = [];

  const { canvas } = paintedCanvas({ class: 'frame-chart', role: 'img', 'aria-label': 'GPU time of each frame' },
    ({ pen, width, height, colors }) => {
      const floor = height - BOTTOM;
      /** @type {(timeNs: number) => number} */
      const heightOf = (timeNs) => Math.min(1, timeNs / ceiling) * (floor - TOP);
      pen.textAlign = 'right';
      for (let time = 0; time <= ceiling; time += step) {
        pen.fillStyle = colors.line;
        pen.fillRect(LEFT, Math.round(floor - heightOf(time)), width, 1);
        pen.fillStyle = colors.muted;
        pen.fillText(time ? quantity(time, 'ns') : '0', LEFT - 8, floor - heightOf(time));
      }
      pen.fillText(`frame ${frame.at(-1)}`, width, height - 7);
      pen.textAlign = 'left';
      pen.fillText(`frame ${frame[0]}`, LEFT, height - 7);

      const count = Math.max(1, Math.min(numbers.length, Math.floor((width - LEFT) / 2)));
      bars = [];
      numbers.forEach((time, row) => {
        const place = Math.floor(row * count / numbers.length);
        if (!(numbers[bars[place]] >= time) && (!Number.isNaN(time) || bars[place] === undefined)) bars[place] = row;
      });
      const pitch = (width - LEFT) / count;
      bars.forEach((row, place) => {
        const missing = Number.isNaN(numbers[row]);
        const size = missing ? floor - TOP : Math.max(1, heightOf(numbers[row]));
        const [x, thickness] = [LEFT + place * pitch, pitch > 4 ? pitch - 1.5 : pitch];
        pen.globalAlpha = missing ? 0.15 : 0.85;
        pen.fillStyle = states[row] ? colors.warning : colors.accent;
        pen.fillRect(x, floor - size, thickness, size);
        pen.globalAlpha = 1;
        if (numbers[row] > ceiling) pen.clearRect(x - 1, TOP + 6, thickness + 2, 3);
      });
    });

  /** @type {(event: MouseEvent) => number | undefined} */
  const rowAt = ({ offsetX }) => bars[Math.floor((offsetX - LEFT) / (canvas.clientWidth - LEFT) * bars.length)];
  canvas.addEventListener('pointermove', (event) => {
    const row = rowAt(event);
    canvas.title = row === undefined ? '' : `Frame ${frame[row]}: ${valueText(numbers[row], states[row], 'ns')}`;
  });
  canvas.addEventListener('click', (event) => {
    const row = rowAt(event);
    if (row !== undefined) go(link('timeline', { table: table.id, row }));
  });
  return canvas;
}
