// A figure's history in the space of a table's cell.

import { rangeOf } from 'page/trend/chart.js';

const SVG = 'http://www.w3.org/2000/svg';

/**
 * @param {import('page/data/history.js').Figure} figure
 * @returns {SVGElement}
 */
export function sparkline(figure) {
  const { numbers } = figure.values;
  const [least, most] = rangeOf(figure);
  const steps = Array.from(numbers, (number, run) => {
    const place = `${run} ${Math.max(0, Math.min(1, (most - number) / (most - least))).toFixed(2)}`;
    return Number.isNaN(number) ? '' : Number.isFinite(numbers[run - 1]) ? `L${place}` : `M${place}h0`;
  });
  const [picture, line] = ['svg', 'path'].map((tag) => document.createElementNS(SVG, tag));
  picture.setAttribute('class', 'sparkline');
  picture.setAttribute('viewBox', `0 0 ${numbers.length - 1} 1`);
  picture.setAttribute('preserveAspectRatio', 'none');
  picture.setAttribute('aria-hidden', 'true');
  line.setAttribute('d', steps.join(''));
  picture.append(line);
  return picture;
}
