// A canvas that fits its box, is sharp at any pixel ratio, and repaints at most once a frame.

import { el } from 'page/dom.js';
import { themeColors } from 'page/theme.js';

/**
 * @typedef {object} Surface Measured in CSS pixels.
 * @property {CanvasRenderingContext2D} pen
 * @property {number} width
 * @property {number} height
 * @property {import('page/theme.js').Colors} colors
 */

export const FONT = '11px Inter, system-ui, sans-serif';

/**
 * @param {Record<string, string | number>} attributes
 * @param {(surface: Surface) => void} paint
 * @returns {{canvas: HTMLCanvasElement, repaint: () => void}}
 */
export function paintedCanvas(attributes, paint) {
  const canvas = el('canvas', attributes);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  let pending = false;
  const paintNow = () => {
    pending = false;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    const pixels = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    pen.font = FONT;
    pen.textBaseline = 'middle';
    paint({ pen, width, height, colors: themeColors() });
  };
  const repaint = () => {
    if (!pending) requestAnimationFrame(paintNow);
    pending = true;
  };
  new ResizeObserver(paintNow).observe(canvas);
  addEventListener('themechange', repaint);
  return { canvas, repaint };
}

/**
 * @param {number} least
 * @returns {number} The next of 1, 2, 5, 10, 20 and so on.
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}
