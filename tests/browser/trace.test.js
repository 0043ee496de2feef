// The trace, as read by the parser of Chrome's DevTools. The expected values follow from made_runs.c.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from './support.js';

globalThis.DOMRect ??= class {}; // the parser makes one as it loads
const { TraceModel, Handlers } = await import('@paulirish/trace_engine');

/** Each thread that the parser found, by name, and the file itself. */
async function parse(name) {
  run('made-runs', name);
  const file = JSON.parse(run('gputally', `report ${name}.gtally --format trace`));
  const model = TraceModel.Model.createWithAllHandlers();
  await model.parse(structuredClone(file.traceEvents));
  const { data } = model.parsedTrace();
  return { file, data, threads: Object.fromEntries(Handlers.Threads.threadsInTrace(data).map((thread) => [thread.name, thread])) };
}

const outline = ({ entry, children }) => [entry.name, entry.dur, ...children.map(outline)];
const game = await parse('game');

test('every event is on its queue, at its time, with its counters', () => {
  const { 'Queue 0': graphics, 'Queue 1': compute } = game.threads;
  assert.deepEqual([graphics.tree.roots.size, compute.tree.roots.size], [60, 12]);
  const slow = graphics.entries[37];
  assert.deepEqual([slow.name, slow.ts - graphics.entries[0].ts, slow.dur], ['lit', 72000, 6000]);
  assert.deepEqual([slow.args.label, slow.args.frame, slow.args.command], ['Scene/Opaque', 7, 'vkCmdDraw']);
  assert.equal(slow.args.values['fragment.invocations'], 5000);
  assert.match(game.data.Meta.processNames.get(graphics.pid).args.name, /^GPU: /);
});

test('labels nest, and frames follow each other', () => {
  assert.deepEqual([...game.threads['Queue 0 labels'].tree.roots].slice(0, 2).map(outline),
    [['Shadows', 2000], ['Scene', 3500, ['Opaque', 3000], ['Glass', 500]]]);
  assert.deepEqual([...game.threads.Frames.tree.roots].map(outline),
    Array.from({ length: 12 }, (_, frame) => [`Frame ${frame}`, frame === 7 ? 8750 : 5750]));
});

test("a thread's zones nest, on the GPU's clock", async () => {
  const { threads } = await parse('zoned');
  const [first] = threads.Main.tree.roots;
  assert.deepEqual(outline(first), ['Update', 8000, ['Physics', 2000], ['Record', 3000]]);
  assert.equal(first.entry.ts, threads['Queue 0'].entries[0].ts);
});

test('only a plain measurement is a plain number', () => {
  assert.equal(game.threads['Queue 0'].entries[3].args.values['fragment.invocations'], 'missing: conflict');
  const { args } = game.threads['Queue 1'].entries[0];
  assert.deepEqual([args.values['gpu.time'], args.start], ['2000000 (estimated)', 'estimated']);
  const counters = game.file.traceEvents.filter(({ ph, name }) => ph === 'C' && name.includes('by frame'));
  assert.deepEqual([...new Set(counters.map(({ name }) => name))], ['gpu.time by frame (ns)']);
  assert.equal(counters[7].args.value, 10750000);
});

test('hostile names stay names', async () => {
  const names = (await parse('hostile')).threads['Queue 0'].entries.map(({ name }) => name);
  assert.equal(names.length, 10);
  assert.deepEqual([names[3], names[6], names[7]], ['"\'&amp; \\ ${alert(3)}', 'bell\x07 \x1b[2J\nline', 'bad \ufffd\ufffd bytes']);
});

test('work with no time is counted, not drawn at zero', () => {
  run('made-runs', 'poor');
  const { traceEvents, otherData } = JSON.parse(run('gputally', 'report poor.gtally --format trace'));
  assert.deepEqual(traceEvents.filter(({ ph }) => ph !== 'M'), []);
  assert.deepEqual([otherData.untimed_events, otherData.lost_events, otherData.complete], [3, 5, false]);
  assert.match(otherData.notes.join(), /3 events have no time/);
});
