// Which repeats a view's figures are of. Views differ in that, so each says it.

import { comparison } from 'page/data/comparison.js';
import { report } from 'page/data/report.js';

const { repeats = 1, shownRepeat = 0, oneRepeat = false } = report.facts ?? {};
const repeat = `repeat ${shownRepeat + 1} of ${repeats}`;
const ofRun = comparison ? ' of the new run' : '';

/** @returns {string} */
export function ofOneRepeat() {
  if (repeats < 2) return '';
  return `This is ${repeat}${ofRun}.${oneRepeat ? '' : ' It need not add up to the totals, which are medians.'}`;
}

/** @returns {string} */
export function ofMedians() {
  if (repeats < 2 || oneRepeat) return ofOneRepeat();
  return `Totals, labels and pipelines are medians of ${repeats} repeats${ofRun}. Frames and events are of ${repeat}.`;
}

/** @returns {string} */
export function ofMeans() {
  return comparison?.runs.some((run) => run.repeats > 1)
    ? "These are means over the repeats, since margins are of means. The other views have the new run's medians, or one repeat."
    : '';
}
