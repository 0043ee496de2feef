// One figure over the runs of a history, with its changes, and a cursor that reads it run by run.

import { el } from 'page/dom.js';
import { quantity, visible } from 'page/format.js';
import { paintedCanvas, roundStep } from 'page/widgets/canvas.js';
import { toneOf } from 'page/widgets/change.js';
import { valueText } from 'page/widgets/value.js';

/** @typedef {import('page/data/history.js').Figure} Figure */
/** @typedef {import('page/data/history.js').Run} Run */
/** @typedef {import('page/widgets/canvas.js').Surface & {x: (run: number) => number, y: (value: number) => number}} Plot */

const [LEFT, RIGHT, TOP, BOTTOM] = [84, 12, 18, 22];

/**
 * Strays are cut off, so that one cold run does not flatten the rest.
 * @param {Figure} figure
 * @returns {[number, number]} The least and the most to show, which differ.
 */
export function rangeOf({ values, changes }) {
  const sorted = values.numbers.filter(Number.isFinite).sort();
  const levels = changes.flatMap(({ before, after }) => [before, after]);
  const spare = Math.floor(sorted.length / 10);
  const low = Math.min(sorted[spare] ?? 0, ...levels);
  const high = Math.max(sorted.at(-1 - spare) ?? 0, ...levels);
  const reach = 2 * (high - low) || Infinity;
  const [least, most] = [Math.min(low, Math.max(sorted[0] ?? 0, low - reach)), Math.max(high, Math.min(sorted.at(-1) ?? 0, high + reach))];
  const padding = most > least ? 0 : Math.abs(most) / 10 || 1;
  return [least < 0 ? least - padding : Math.max(0, least - padding), most + padding];
}

/**
 * @param {Plot} plot
 * @param {Run[]} runs
 * @returns {void}
 */
function paintRuns({ pen, width, height, colors, x }, runs) {
  const names = runs.map(({ name }) => visible(name.length > 24 ? `…${name.slice(-23)}` : name));
  const widest = names.reduce((most, name) => Math.max(most, pen.measureText(name).width), 0);
  const every = Math.ceil((widest + 24) / (x(1) - x(0)));
  let freeFrom = 0;
  runs.forEach(({ changed }, run) => {
    pen.fillStyle = colors.muted;
    pen.textAlign = 'center';
    if (run % every === 0 && x(run) + widest / 2 < width) {
      pen.fillRect(Math.round(x(run)), height - BOTTOM, 1, 4);
      pen.fillText(names[run], Math.max(x(run), widest / 2), height - 9);
    }
    if (!changed) return;
    const edge = Math.round(x(run - 0.5));
    pen.fillStyle = colors.warning;
    for (let dash = 2; dash < height - BOTTOM; dash += 6) pen.fillRect(edge, dash, 1, 3);
    const end = edge + pen.measureText(changed).width + 12;
    pen.textAlign = 'left';
    if (edge < freeFrom || end > width) return;
    pen.fillText(changed, edge + 4, 7);
    freeFrom = end;
  });
}

/**
 * @param {Plot} plot
 * @param {Figure} figure
 * @returns {void}
 */
function paintChanges({ pen, height, colors, x, y }, { changes, unit }) {
  for (const { kind, from, to, before, after } of changes) {
    const tone = toneOf(unit, after - before);
    pen.strokeStyle = pen.fillStyle = tone.endsWith('worse') ? colors.bad : tone.endsWith('better') ? colors.good : colors.text;
    pen.globalAlpha = 0.09;
    pen.fillRect(x(from), TOP, x(to) - x(from), height - BOTTOM - TOP);
    pen.globalAlpha = 1;
    pen.lineWidth = 2;
    pen.beginPath();
    if (kind === 'creep') {
      pen.moveTo(x(from), y(before));
    } else {
      pen.moveTo(Math.max(LEFT, x(from) - 14), y(before));
      pen.lineTo(x((from + to) / 2), y(before));
      pen.lineTo(x((from + to) / 2), y(after));
    }
    pen.lineTo(x(to) + (kind === 'creep' ? 0 : 14), y(after));
    pen.stroke();
  }
}

/**
 * A line joins only neighbours that are compared.
 * @param {Plot} plot
 * @param {Figure} figure
 * @param {Run[]} runs
 * @returns {void}
 */
function paintValues({ pen, colors, x, y }, { values: { numbers, states } }, runs) {
  const radius = Math.max(1.2, Math.min(3, (x(1) - x(0)) / 3));
  pen.strokeStyle = colors.accent;
  pen.lineWidth = 1;
  pen.globalAlpha = 0.45;
  pen.beginPath();
  numbers.forEach((number, run) => {
    if (Number.isNaN(number)) return;
    pen[Number.isFinite(numbers[run - 1]) && runs[run - 1].setup === runs[run].setup ? 'lineTo' : 'moveTo'](x(run), y(number));
  });
  pen.stroke();
  pen.globalAlpha = 1;
  numbers.forEach((number, run) => {
    pen.fillStyle = states[run] ? colors.warning : colors.accent;
    pen.beginPath();
    pen.arc(x(run), y(number), radius, 0, 2 * Math.PI);
    pen.fill();
  });
}

export class Chart {
  /** @type {Figure | undefined} */
  #figure;
  #run = 0;
  #title = el('h2');
  #reading = el('output');
  #runs;
  #suffix;
  #repaint;
  #onMove;

  /**
   * @param {import('page/data/history.js').History} history
   * @param {(run: number | undefined) => void} onMove With none, the cursor is where `show` put it.
   */
  constructor({ runs, perFrame }, onMove) {
    this.#onMove = onMove;
    this.#runs = runs;
    this.#suffix = perFrame ? ' per frame' : '';
    const { canvas, repaint } = paintedCanvas({ role: 'img', 'aria-label': 'The figure in each run' }, (surface) => this.#paint(surface));
    this.#repaint = repaint;
    canvas.addEventListener('pointermove', ({ offsetX }) => (
      this.moveTo(Math.floor((offsetX - LEFT) / (canvas.clientWidth - LEFT - RIGHT) * runs.length))));
    this.element = el('section', { class: 'card chart' }, el('div', {}, this.#title, this.#reading), canvas);
  }

  /**
   * @param {Figure | undefined} figure
   * @param {number} run Where to put the cursor.
   * @returns {void}
   */
  show(figure, run) {
    this.#figure = figure;
    const addsUp = figure && toneOf(figure.unit, 1) !== toneOf(figure.unit, 0);
    this.#title.textContent = figure ? `${figure.work} · ${figure.counter}${addsUp ? this.#suffix : ''}` : '';
    this.moveTo(run);
    this.#onMove(undefined);
  }

  /**
   * @param {number} runs
   * @returns {void}
   */
  moveBy(runs) {
    this.moveTo(this.#run + runs);
  }

  /**
   * @param {number} run
   * @returns {void}
   */
  moveTo(run) {
    this.#run = Math.max(0, Math.min(this.#runs.length - 1, run));
    const { name, date, adapter } = this.#runs[this.#run];
    const figure = this.#figure;
    this.#reading.value = figure
      ? `${visible(name)}: ${valueText(figure.values.numbers[this.#run], figure.values.states[this.#run], figure.unit)} · ${visible(date)}`
      : '';
    this.#reading.title = visible(adapter);
    this.#repaint();
    this.#onMove(this.#run);
  }

  /**
   * @param {import('page/widgets/canvas.js').Surface} surface
   * @returns {void}
   */
  #paint(surface) {
    const { pen, width, height, colors } = surface;
    const figure = this.#figure;
    if (!figure) return;
    const [least, most] = rangeOf(figure);
    // Labels have three digits, and a count has no fractions.
    const isWhole = figure.values.numbers.every((number) => !(number % 1));
    const step = roundStep(Math.max((most - least) / 4, isWhole ? 1 : 0, figure.unit === 'count' ? 0 : Math.abs(most) / 1000));
    const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
    /** @type {Plot} */
    const plot = {
      ...surface,
      x: (run) => LEFT + (run + 0.5) * (width - LEFT - RIGHT) / this.#runs.length,
      y: (value) => Math.max(TOP - 6, Math.min(height - BOTTOM + 4,
        TOP + (last - value / step) / (last - first) * (height - TOP - BOTTOM))),
    };
    pen.textAlign = 'right';
    for (let line = first; line <= last; line++) {
      pen.fillStyle = colors.line;
      pen.fillRect(LEFT, Math.round(plot.y(line * step)), width - LEFT - RIGHT, 1);
      pen.fillStyle = colors.muted;
      pen.fillText(line ? quantity(line * step, figure.unit) : '0', LEFT - 8, plot.y(line * step), LEFT - 8);
    }
    pen.fillRect(Math.round(plot.x(this.#run)), TOP, 1, height - TOP - BOTTOM);
    paintRuns(plot, this.#runs);
    paintValues(plot, figure, this.#runs);
    paintChanges(plot, figure);
  }
}
