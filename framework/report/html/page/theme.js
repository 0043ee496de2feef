// Light and dark, and the colours of names. Canvases repaint on the window's "themechange".

const PALETTE = ['#7fb2f0', '#f2b06b', '#7ed0a5', '#c8a2f2', '#f09ab0', '#6fd0dc', '#e3d069',
  '#a5aef5', '#b2d678', '#eda284', '#e3a0dd', '#9dc3c9'];

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.addEventListener('change', () => dispatchEvent(new Event('themechange')));

/** @returns {void} */
export function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : prefersDark.matches;
  dataset.theme = dark ? 'light' : 'dark';
  dispatchEvent(new Event('themechange'));
}

/** @typedef {Record<'panel' | 'page' | 'text' | 'muted' | 'line' | 'accent' | 'warning' | 'bad' | 'good', string>} Colors */

/** @returns {Colors} The present theme's, for a canvas. */
export function themeColors() {
  const style = getComputedStyle(document.documentElement);
  const names = ['panel', 'page', 'text', 'muted', 'line', 'accent', 'warning', 'bad', 'good'];
  return /** @type {Colors} */ (Object.fromEntries(
    names.map((name) => [name, style.getPropertyValue(`--${name}`)])));
}

/** @type {Map<string, string>} */
const assigned = new Map();

/**
 * A name keeps its colour in every view. Each colour suits both themes, under dark text.
 * @param {string} name
 * @returns {string}
 */
export function colorOf(name) {
  let color = assigned.get(name);
  if (!color) assigned.set(name, color = PALETTE[assigned.size % PALETTE.length]);
  return color;
}
