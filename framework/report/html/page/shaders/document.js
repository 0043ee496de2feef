// What `gputally shader` puts into a page: its JSON, one document for each target.

import { report } from 'page/data/report.js';

/**
 * @typedef {{id: number, name: string, allocated?: boolean, category?: number, cycles?: number | null}} Entry
 *
 * @typedef {object} Instruction
 * @property {string} text
 * @property {number} offset
 * @property {number} type
 * @property {number} block
 * @property {number[]} reads
 * @property {number[]} writes
 * @property {number[]} live By register type.
 * @property {{type: number, instruction: number}[]} waits_for
 * @property {{file: string, line: number}} [location]
 * @property {boolean} [padding]
 *
 * @typedef {object} Block
 * @property {string} name
 * @property {number} first_instruction
 * @property {number} instruction_count
 * @property {number | null} loop
 * @property {{type: number, block: number}[]} successors
 *
 * @typedef {object} Shader One with a problem has no code, and nothing that is optional.
 * @property {number} pipeline
 * @property {string} name
 * @property {string} stage
 * @property {string | null} problem
 * @property {{events: number, time_ns: number | null, time_share: number | null}} [measured]
 * @property {Record<string, number | null>} values
 * @property {{waves: number | null, most?: number, advice?: string | null}} [occupancy]
 * @property {number | null} [wave_size]
 * @property {Record<string, number>} [mix]
 * @property {{name: string, text: string | null}[]} sources
 * @property {{name: string, type: number, ordinal: number}[]} registers
 * @property {{header: number, depth: number}[]} loops
 * @property {Block[]} blocks
 * @property {Instruction[]} instructions
 *
 * @typedef {object} Target
 * @property {string} target
 * @property {string} family_name
 * @property {string | null} back_end
 * @property {Entry[]} register_types
 * @property {Entry[]} branch_types
 * @property {Entry[]} dependency_types
 * @property {Shader[]} shaders
 */

export const targets = /** @type {Target[]} */ (report.documents.shaders ?? []);

/**
 * @param {Entry[]} table
 * @param {number} id
 * @returns {string}
 */
export function nameIn(table, id) {
  return table.find((entry) => entry.id === id)?.name ?? '';
}

/**
 * @param {Shader} shader
 * @param {Block} block
 * @returns {number} 0 outside loops.
 */
export function loopDepth(shader, block) {
  return block.loop === null ? 0 : shader.loops[block.loop].depth;
}
