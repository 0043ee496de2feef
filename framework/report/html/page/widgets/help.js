// The dialog that lists the keys and the filter's terms.

import { button, definitions, el } from 'page/dom.js';

/** @type {Record<string, [string, string][]>} */
const TOPICS = {
  Everywhere: [['1 … 9', 'Go to a view'], ['/', 'Go to the filter'], ['T', 'Light or dark'], ['?', 'This help']],
  Tables: [
    ['↑ ↓ PgUp PgDn Home End', 'Move'],
    ['← →', 'Fold and unfold a label'],
    ['Enter', 'Open the row; on a heading, sort by it'],
  ],
  Timeline: [
    ['W S', 'Zoom in and out'],
    ['A D', 'Pan'],
    ['← → ↑ ↓', 'Select a neighbour'],
    ['F', 'Fit the selection'],
    ['0', 'Show the whole run'],
  ],
  Trend: [['← →', 'Read the chart run by run']],
  Filters: [
    ['blur  "two words"', 'Any name contains it'],
    ['label:blur  kind=draw', 'That column contains it, or is it'],
    ['gpu.time>1.5ms', 'Also <, <=, >=, = and !='],
    ['gpu.time=missing', 'Also estimated, inflated and partial'],
  ],
};

/** @returns {HTMLDialogElement} */
export function helpDialog() {
  const dialog = el('dialog', { 'aria-label': 'Keys and filters' },
    ...Object.entries(TOPICS).flatMap(([topic, entries]) => [el('h2', {}, topic), definitions(entries)]),
    button('Close', 'Escape', () => dialog.close()));
  return dialog;
}
