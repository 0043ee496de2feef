// The pages of the runs in data/, which are from a real GPU, and of runs that are not Vulkan's.

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import {
  LAVAPIPE, SMALL_WINDOW, alter, build, cutOff, filter, gridColumn, gridRows, launch, press, run, scratch, shown, texts, withView,
} from './support.js';

const browser = await launch();
after(() => browser.close());

for (const name of ['godot-base', 'godot-new', 'known-work']) {
  writeFileSync(join(scratch, `${name}.gtally`), gunzipSync(readFileSync(new URL(`data/${name}.gtally.gz`, import.meta.url))));
}
assert.throws(() => run('gputally', 'check godot-base.gtally godot-new.gtally --html godot.html'), { status: 1 });

test("a game's comparison opens on its slower shader, and on the work that came and went", () => withView(browser, 'godot.html', 'compare', async (page) => {
  const [, first, ...others] = await gridRows(page);
  assert.match(`${first.Work} ${first.Verdict}`, /^Render Opaque Pass.* higher, shader changed$/);
  for (const [effect, verdict] of [['Glow', 'added'], ['Fog', 'removed']]) {
    assert.equal(others.find(({ Work }) => Work.includes(effect))?.Verdict, verdict);
  }
  await press(page, 'ArrowDown', 'e');
  await shown(page, 'events');
  await press(page, 'Enter');
  await shown(page, 'timeline');
  assert.match(await page.textContent('.details h2'), /^Render Opaque Pass/);
}, { viewport: { width: 1024, height: 800 } }));

test("every view of it fits 1024 px, and its pipelines are the command's", () => withView(browser, 'godot.html', 'check', async (page) => {
  for (const [index, view] of ['check', 'compare', 'overview', 'timeline', 'labels', 'pipelines', 'events'].entries()) {
    await press(page, `${index + 1}`);
    await shown(page, view);
    const grid = view === 'events' ? '' : ', .grid, td:not(.text), td:has(.ruling, .change)';
    assert.deepEqual(await cutOff(page, `body, nav, .toolbar, .leads, .figure, footer${grid}`), [], view);
  }
  await press(page, '6');
  await shown(page, 'pipelines');
  const { rows } = JSON.parse(run('gputally', 'report godot-new.gtally --by pipeline --format json'));
  assert.deepEqual((await gridRows(page)).slice(0, 5).map((row) => [row.Pipeline, row.Events, row['gpu.time'].replace('~', '')]),
    rows.slice(0, 5).map(({ pipeline, kind, events, values }) => [pipeline ?? `(${kind})`, `${events}`, `${(values['gpu.time'] / 1e6).toFixed(2)} ms`]));
  const firstLane = await page.evaluate(async () => (await (await import('page/timeline/tracks.js')).layOutTracks()).headings[0].name);
  assert.equal(firstLane, 'GPU: NVIDIA H200');
}, SMALL_WINDOW));

test("the list of shaders has the pipelines' times, with their marks", () => {
  copyFileSync(join(scratch, 'known-work.gtally'), join(scratch, 'marked.gtally'));
  alter('marked.gtally', "UPDATE samples SET quality = 1, margin_ns = duration_ns WHERE pipeline IN (SELECT id FROM pipelines WHERE name = 'blur')");
  run('gputally', 'report marked.gtally --format html -o marked.html');
  return withView(browser, 'marked.html', 'pipelines', async (page) => {
    const expected = await gridColumn(page, 'gpu.time');
    assert.deepEqual(expected.map((time) => time.startsWith('~')), [false, true, false, false]);
    await press(page, 'c');
    await shown(page, 'shaders');
    assert.deepEqual(await gridColumn(page, 'Time'), expected);
    assert.deepEqual(await cutOff(page, 'aside td:last-child'), []);
  }, SMALL_WINDOW);
});

test("a shader has the figures of the GPU that ran it, on a machine that lacks that GPU", () => {
  run('gputally', 'report known-work.gtally --format html -o known-work.html');
  return withView(browser, 'known-work.html', 'pipelines?filter=blur', async (page) => {
    await press(page, 'c');
    await shown(page, 'shaders');
    await page.click('button >> text=Statistics');
    await shown(page);
    assert.match(await page.textContent('.target h2'), /^NVIDIA H200 .*listed as SPIR-V/);
    assert.match(await page.textContent('.shader-figures'), /Registers16/);
    assert.match((await texts(page, '.statistics'))[0], /as recordedRegister Count16Binary Size1,408/);
    assert.deepEqual(await texts(page, '.lines > small, .pressure'), ['addr']);
  });
});

/** Records a program, with the made-up API of ../events/mock.c at hand, and returns its page. */
function pageOf(name, command) {
  run('gputally', `record -o ${name}.gtally -- ${command}`, { ...LAVAPIPE, GPUTALLY_PLUGIN_PATH: join(build, 'tests', 'mock-plugins') });
  run('gputally', `report ${name}.gtally --format html -o ${name}.html`);
  return `${name}.html`;
}

test('kernels have no shaders to miss, and those that run at once do not hide each other', () => (
  withView(browser, pageOf('kernels', 'mock-work graph:add<float>:5'), 'pipelines', async (page) => {
    assert.equal(await filter(page, 'add<float>'), '1 pipeline');
    assert.doesNotMatch(await page.evaluate(() => document.body.innerText), /shader|vulkan/i);
    const levels = await page.evaluate(async () => {
      const { tracks } = await (await import('page/timeline/tracks.js')).layOutTracks();
      return tracks.filter(({ lane, counter }) => lane.kind === 'events' && !counter).map(({ title, spans }) => `${title}:${spans.count}`);
    });
    assert.deepEqual(levels, ['Queue 0:1', ':1', ':1', 'Queue 1:1', ':1']);
  })));

test('with two APIs the adapter is in the address, and links keep to it', () => (
  withView(browser, pageOf('both', 'mock-work vulkan kernel:add:1000:3'), 'pipelines', async (page) => {
    const index = (await texts(page, 'option')).findIndex((name) => /^\d: Mock GPU \(.+\)$/.test(name));
    for (const [adapter, kinds] of [[index, ['kernel', 'kernel', 'kernel']], [1 - index, ['clear']]]) {
      await page.selectOption('select', { index: adapter });
      await page.click('nav >> text=Pipelines');
      await shown(page, 'pipelines');
      await press(page, 'Enter');
      await shown(page, 'events');
      await page.reload();
      await shown(page, 'events');
      assert.deepEqual(await gridColumn(page, 'Kind'), kinds);
    }
  })));

test('a program that showed no events has its totals, and no tables of work', () => (
  withView(browser, pageOf('totals', 'sleep 0.1'), 'overview', async (page) => {
    const [{ values }] = JSON.parse(run('gputally', 'report totals.gtally --by total --format json')).rows;
    const printed = await page.evaluate(async (time) => (await import('page/format.js')).quantity(time, 'ns'), values['wall.time']);
    assert.equal((await texts(page, '.figure'))[0], `wall.time${printed}`);
    assert.deepEqual(await texts(page, 'nav a'), ['Overview', 'Timeline']);
    assert.doesNotMatch(await page.textContent('main'), /Costliest|GPU time/);
  })));
