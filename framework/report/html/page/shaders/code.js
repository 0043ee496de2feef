// A shader's listing and source, unpacked from what ../../shader_code.c writes.

import { readAttachment } from 'page/data/packed.js';
import { visible } from 'page/format.js';

/**
 * @typedef {{type: number, index: number}} Link To an instruction or a block.
 *
 * @typedef {object} Instruction
 * @property {string} text
 * @property {number} offset
 * @property {boolean} padding
 * @property {number} source Its file, or -1.
 * @property {number} line From 1.
 * @property {number[]} live By register type.
 * @property {number[]} reads
 * @property {number[]} writes
 * @property {Link[]} waits
 *
 * @typedef {{name: string, first: number, end: number, loopDepth: number, successors: Link[]}} Block
 * @typedef {{name: string, lines: string[]}} Source It has no lines if its text is absent.
 * @typedef {{instructions: Instruction[], blocks: Block[], registers: string[], sources: Source[]}} Code
 *
 * @typedef {object} Packed An offset is from the one before. A list in a list follows its length.
 * @property {{text: string[]} & Record<Exclude<keyof Instruction, 'text'>, number[]>} instructions
 * @property {{name: string[]} & Record<'first' | 'loopDepth' | 'successors', number[]>} blocks
 * @property {string[]} registers
 * @property {{name: string, text: string | null}[]} sources
 */

/**
 * @param {number[]} flat
 * @returns {number[][]}
 */
function listsIn(flat) {
  const lists = [];
  for (let at = 0; at < flat.length; at += flat[at] + 1) lists.push(flat.slice(at + 1, at + 1 + flat[at]));
  return lists;
}

/** @type {(pairs: number[]) => Link[]} */
const linksOf = (pairs) => pairs.flatMap((type, at) => (at % 2 ? [] : [{ type, index: pairs[at + 1] }]));

/**
 * @param {number} attachment
 * @returns {Promise<Code>} Its texts have been through `visible`, but for the source's tabs.
 */
export async function readCode(attachment) {
  const { instructions: packed, blocks, registers, sources } = /** @type {Packed} */ (await readAttachment(attachment));
  const [live, reads, writes, waits, successors] = [packed.live, packed.reads, packed.writes, packed.waits, blocks.successors].map(listsIn);
  let offset = 0;
  return {
    instructions: packed.text.map((text, index) => ({
      text: visible(text),
      offset: offset += packed.offset[index],
      padding: Boolean(packed.padding[index]),
      source: packed.source[index],
      line: packed.line[index],
      live: live[index],
      reads: reads[index],
      writes: writes[index],
      waits: linksOf(waits[index]),
    })),
    blocks: blocks.name.map((name, index) => ({
      name: visible(name),
      first: blocks.first[index],
      end: blocks.first[index + 1] ?? packed.text.length,
      loopDepth: blocks.loopDepth[index],
      successors: linksOf(successors[index]),
    })),
    registers: registers.map(visible),
    sources: sources.map(({ name, text }) => ({
      name: visible(name),
      lines: text?.split(/\r\n?|\n/).map((line) => line.split('\t').map(visible).join('\t')) ?? [],
    })),
  };
}
