// Light and dark, and the colours of names. Canvases repaint on the window's "themechange".

import { report } from 'page/data/report.js';

const PALETTE = ['#7fb2f0', '#f2b06b', '#7ed0a5', '#c8a2f2', '#f09ab0', '#6fd0dc', '#e3d069',
  '#a5aef5', '#b2d678', '#eda284', '#e3a0dd', '#9dc3c9'];

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.addEventListener('change', () => dispatchEvent(new Event('themechange')));

/** @returns {string} The one that is not showing. */
export function otherTheme() {
  const { theme } = document.documentElement.dataset;
  return (theme ? theme === 'dark' : prefersDark.matches) ? 'light' : 'dark';
}

/**
 * @param {string | null} theme Any but "light" and "dark" is the system's.
 * @returns {void}
 */
export function setTheme(theme) {
  document.documentElement.dataset.theme = theme === 'light' || theme === 'dark' ? theme : '';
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

/** Pipelines and labels are numbered as they first ran, so neighbours differ in colour. */
const places = new Map([report.words, report.labels.map(({ name }) => name), report.pipelineNames]
  .flatMap((names) => names.map((name, place) => [name, place])));

/**
 * A name has one colour in every view and on every visit. Each suits both themes, under dark text.
 * @param {string} name
 * @returns {string}
 */
export function colorOf(name) {
  return PALETTE[(places.get(name) ?? name.length) % PALETTE.length];
}
