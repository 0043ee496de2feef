// The shape of the JSON that describes a page. The C files in ../../sections write it.

/**
 * @typedef {object} TableRef
 * @property {number} id
 * @property {number} rows
 *
 * @typedef {object} Counter
 * @property {string} name
 * @property {string} unit
 * @property {string} description
 * @property {string} formula
 * @property {string} problem Why it has no values, or "".
 * @property {boolean} repeatable
 *
 * @typedef {object} AdapterEntry Its tables have one value for each of its counters.
 * @property {string} name
 * @property {string} api Whose work it has, or "" for Vulkan. One GPU is an adapter for each.
 * @property {string} driver
 * @property {string} driverInfo
 * @property {number} passes
 * @property {Counter[]} counters
 * @property {TableRef} total This and the next two have one more value: the share of the time.
 * @property {TableRef} labels
 * @property {TableRef} pipelines
 * @property {TableRef} frames
 * @property {TableRef} events
 *
 * @typedef {object} Lane
 * @property {'zones' | 'calls' | 'frames' | 'labels' | 'events' | 'counter'} kind
 * @property {string} group
 * @property {string} name
 * @property {number} adapter
 * @property {number} counter
 * @property {Counter[]} zoneCounters What the values of a lane of zones are.
 * @property {TableRef} [table] Without one, its rows are in its adapter's events or frames.
 * @property {number} first
 * @property {number} rows
 *
 * @typedef {object} Facts
 * @property {string} command
 * @property {string} date
 * @property {string} version
 * @property {string} sampling
 * @property {boolean} rotating
 * @property {boolean} complete
 * @property {boolean} onlyTotals The program showed no events, and the one that it has is its whole run.
 * @property {boolean} keepsPrivate
 * @property {number} lostEvents
 * @property {number} repeats
 * @property {number} shownRepeat In the timeline, the frames and the events.
 * @property {boolean} oneRepeat The sums are of that one too, and no medians.
 * @property {Record<string, string>} summary The lines above the command's table, by heading.
 * @property {{text: string, failure: boolean}[]} notes
 *
 * @typedef {object} Names
 * @property {{name: string, parent: number}[]} labels Entry 0 is "none"; parents come first.
 * @property {{name: string, hasShaders: boolean, facts: [string, string][]}[]} pipelines Entry 0 is "none".
 * @property {string[]} reasons Why a value is missing, by its code.
 *
 * @typedef {object} Manifest A page with no run has only its name, documents, words and shaders.
 * @property {string} name
 * @property {Record<string, unknown>} [documents]
 * @property {Facts} [facts]
 * @property {AdapterEntry[]} [adapters]
 * @property {Names} [names]
 * @property {string[]} [words] The texts that tables refer to by number.
 * @property {Lane[]} [lanes]
 * @property {{targets: import('page/shaders/document.js').Target[], absence: string,
 *   areSubject: boolean}} [shaders] `absence` says why a pipeline may have none there. `areSubject`
 *   holds for the page of `gputally shader`.
 */

/** The bits of a table's "flags". */
export const FLAGS = { unaligned: 1, firstUse: 2, untimed: 4 };
