// The pages of real programs' runs, and of runs that are not Vulkan's.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { LAVAPIPE, build, filter, gridColumn, launch, press, run, shown, texts, withView } from './support.js';

const browser = await launch();
after(() => browser.close());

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
