// The dialog that lists the keys and the filter's terms.

import { button, definitions, el } from 'page/dom.js';

/** @type {Record<string, [string, string][]>} */
const TOPICS = {
  Everywhere: [['1 … 9', 'Go to a view'], ['/', 'Go to the filter'], ['T', 'Light or dark'], ['?', 'This help']],
  Tables: [
    ['↑ ↓ PgUp PgDn Home End', 'Move'],
    ['← →', 'Fold and unfold a label'],
    ['Enter', 'Open the row; on a heading, sort by it'],
    ['C', "The code of its pipeline's shaders"],
    ['E', 'Its events'],
  ],
  Timeline: [
    ['W S', 'Zoom in and out'],
    ['A D', 'Pan'],
    ['← → ↑ ↓', 'Select a neighbour'],
    ['F', 'Fit the selection'],
    ['0', 'Show the whole run'],
    ['C E', "The selection's code, or its events"],
  ],
  Shaders: [
    ['↑ ↓ PgUp PgDn Home End', 'Choose a pipeline, an instruction or a line'],
    ['Enter', 'Go to the code; in it, follow a branch'],
    ['M', 'Go to where most registers are live'],
    ['E P', 'Its events; its row in Pipelines'],
  ],
  Trend: [['← →', 'Read the chart run by run']],
  Filters: [
    ['blur  "two words"', 'Any name contains it'],
    ['label:blur  kind=draw', 'That column contains it, or is it'],
    ['gpu.time>1.5ms', 'Also <, <=, >=, = and !='],
    ['blur or bloom', 'Either side matches'],
    ['gpu.time=missing', 'Also estimated, inflated and partial'],
  ],
};

/** @returns {HTMLDialogElement} */
export function helpDialog() {
  const dialog = el('dialog', { 'aria-label': 'Keys and filters' },
    button('Close', 'Escape', () => dialog.close()),
    ...Object.entries(TOPICS).flatMap(([topic, entries]) => [el('h2', {}, topic), definitions(entries)]));
  return dialog;
}
