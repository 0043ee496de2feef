// The figures of a page's shaders: the JSON of `gputally shader`, one document for each target, with
// the number of an attachment in place of each shader's code.

import { report } from 'page/data/report.js';

/**
 * @typedef {{id: number, name: string, allocated?: boolean}} Entry
 *
 * @typedef {object} Shader One with a problem has nothing that is optional.
 * @property {number} pipeline From 0, among those that were surveyed.
 * @property {string} name
 * @property {string} stage
 * @property {string | null} problem
 * @property {{events: number, time_ns: number | null, time_share: number | null, time_quality: string[]}} [measured]
 * @property {Record<string, number | null>} values
 * @property {{waves: number | null, most?: number, limited_by?: string[], advice?: string | null}} [occupancy]
 * @property {number | null} [wave_size]
 * @property {Record<string, number>} [mix]
 * @property {{name: string, description: string | null, value: number}[]} [statistics] The driver's.
 * @property {'run' | 'compiler' | null} [figures_from]
 * @property {boolean} [other_listing]
 * @property {number} [code]
 *
 * @typedef {object} Target
 * @property {string} target
 * @property {string} family_name
 * @property {string} isa
 * @property {boolean} machine_code Otherwise its listings are SPIR-V.
 * @property {string | null} back_end
 * @property {Entry[]} register_types
 * @property {Entry[]} branch_types
 * @property {Entry[]} dependency_types
 * @property {Shader[]} shaders
 */

export const { targets } = report.shaders;

/** By name, which is also the pipeline's in the run. */
export const surveyedPipelineIds = new Map(targets[0]?.shaders.map(({ name, pipeline }) => [name, pipeline]));

/**
 * @param {Entry[]} table
 * @param {number} id
 * @returns {string}
 */
export function nameIn(table, id) {
  return table.find((entry) => entry.id === id)?.name ?? '';
}

/**
 * @param {Target} target
 * @returns {Entry[]} The types of register that its listings count. SPIR-V's values are no registers.
 */
export function countedRegisters(target) {
  return target.machine_code ? target.register_types.filter(({ allocated }) => allocated) : [];
}
