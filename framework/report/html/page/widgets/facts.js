// What a run knows of a pipeline beyond its counters, as `--details` prints it.

import { report } from 'page/data/report.js';
import { definitions } from 'page/dom.js';

/**
 * @param {number} pipeline The run's.
 * @returns {HTMLElement}
 */
export function pipelineFacts(pipeline) {
  const list = definitions(report.pipelines[pipeline]?.facts ?? []);
  list.className = 'facts';
  return list;
}
