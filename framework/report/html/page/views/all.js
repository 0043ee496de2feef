// The page's views, in the order of their tabs. To add one, write its module and list it here.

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
 * @property {(params: URLSearchParams) => void} [show] Called with those of each link to the view.
 *
 * @typedef {object} View Its calls get the chosen adapter; a page need not have one.
 * @property {string} id Its name in the page's address.
 * @property {string} title
 * @property {(adapter: Adapter | undefined) => boolean} available
 * @property {(adapter: Adapter) => Promise<Pane>} create Called when it is first shown, and again
 *   after the user has chosen another adapter or other counters.
 */

/** @type {View[]} */
export const views = [trend, check, compare, shaders, overview, timeline, labels, pipelines, frames, events];
