// The page's views, in the order of their tabs. To add one, write its module and list it here.

import { report } from 'page/data/report.js';
import { check } from 'page/views/check.js';
import { compare } from 'page/views/compare.js';
import { events } from 'page/views/events.js';
import { frames } from 'page/views/frames.js';
import { labels } from 'page/views/labels.js';
import { overview } from 'page/views/overview.js';
import { pipelines } from 'page/views/pipelines.js';
import { shaders } from 'page/views/shaders.js';
import { timeline } from 'page/views/timeline.js';
import { trend } from 'page/views/trend.js';

/**
 * @typedef {import('page/data/report.js').Adapter} Adapter
 *
 * @typedef {object} Pane
 * @property {HTMLElement} element
 * @property {(params: URLSearchParams) => void | Promise<void>} [show] Takes on the state that an
 *   address holds. From then on the pane keeps it there, with `remember`.
 *
 * @typedef {object} View Its calls get the chosen adapter; a page need not have one.
 * @property {string} id Its name in the page's address.
 * @property {string} title
 * @property {(adapter: Adapter | undefined) => boolean} available
 * @property {() => string} [basis] Which repeats its figures are of.
 * @property {(adapter: Adapter) => Promise<Pane>} create Called when it is first shown, and again
 *   after the user has chosen another adapter or other counters.
 */

const ofRun = [overview, timeline, labels, pipelines, frames, events];

/** @type {View[]} A page opens on the first that it has. */
export const views = report.shaders.areSubject ? [shaders, ...ofRun] : [trend, check, compare, ...ofRun, shaders];
