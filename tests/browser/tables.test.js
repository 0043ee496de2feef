// The overview and the tables. The expected values follow from the run "game" in made_runs.c.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { LAVAPIPE, filter, gridColumn, gridRows, launch, madePage, press, run, scratch, shown, withView } from './support.js';

const browser = await launch();
after(() => browser.close());
const game = madePage('game');
const inGame = (view, use, options) => () => withView(browser, game, view, use, options);
const selected = (page) => page.textContent('tr[aria-selected=true] td');

test('the overview gives the totals, with their marks', inGame('overview', async (page) => {
  assert.deepEqual(await page.locator('.figure').allTextContents(),
    ['GPU time96.00 ms', 'Events72', 'Frames12', 'Median GPU frame7.75 ms', '95th percentile10.75 ms', 'Slowest GPU frame10.75 ms']);
  const totals = await page.locator('.card', { hasText: 'Totals' }).textContent();
  assert.match(totals, /fragment\.invocations\*62,400/);
  assert.match(totals, /partial/);
  assert.match(totals, /the program's own query/);
  assert.deepEqual(await page.locator('.flames a').allTextContents(),
    ['Shadows 25.0%', 'Scene 46.9%', 'Opaque 40.6%', 'Glass 6.3%', 'Blur ~25.0%', '(no label) 3.1%']);
}));

test('missing is never zero, and an estimate says so', inGame('events', async (page) => {
  await filter(page, 'frame=0');
  assert.deepEqual(await gridColumn(page, 'fragment.invocations'), ['100', '100', '5,000', 'missing', '–', '–']);
  assert.deepEqual(await gridColumn(page, 'gpu.time'), ['1.00 ms', '1.00 ms', '3.00 ms', '500.0 µs', '250.0 µs', '~2.00 ms']);
  assert.match((await gridColumn(page, 'Start'))[5], /^~/);
  assert.match(await page.getAttribute('td .missing', 'title'), /the program's own query/);
  assert.match(await page.textContent('.legend'), /~ estimated/);
  assert.equal(await filter(page, 'fragment.invocations=0'), '0 of 72 events');
  assert.equal(await filter(page, 'fragment.invocations<1000'), '24 of 72 events');
}));

test('events sort both ways, with those that have no number last', inGame('events', async (page) => {
  await page.click('th >> text=gpu.time');
  const [slowest] = await gridRows(page);
  assert.deepEqual([slowest['gpu.time'], slowest.Frame, slowest.Label], ['6.00 ms', '7', 'Scene/Opaque']);
  await filter(page, 'frame=0');
  await page.click('th >> text=fragment.invocations');
  assert.deepEqual(await gridColumn(page, 'fragment.invocations'), ['5,000', '100', '100', 'missing', '–', '–']);
  await page.click('th >> text=fragment.invocations');
  assert.deepEqual(await gridColumn(page, 'fragment.invocations'), ['100', '100', '5,000', 'missing', '–', '–']);
  await page.click('th >> text=Label');
  assert.deepEqual(await gridColumn(page, 'Label'), ['Blur', 'Scene/Glass', 'Scene/Opaque', 'Shadows', 'Shadows', '']);
}));

test('filters find what they say, and bad ones say why', inGame('events', async (page) => {
  for (const [text, count] of [
    ['SCENE', 24], ['"scene/glass"', 12], ['label:sha frame<2', 4], ['kind=draw', 48], ['kind!=draw', 24],
    ['gpu.time>3ms', 1], ['gpu.time >= 3MS', 12], ['gpu.time=500us', 12], ['gpu.time<0.3ms', 12],
    ['fragment.invocations=5k', 12], ['fragment.invocations=missing', 12], ['gpu.time=estimated', 12],
    ['Post::blur', 12], ['nowhere', 0],
  ]) assert.equal(await filter(page, text), `${count} of 72 events`, text);
  assert.match(await filter(page, 'gpu.time>1,5ms'), /“1,5ms” is no value of gpu.time: write it like 1.5ms/);
  assert.match(await filter(page, 'gpu.tmie>1'), /No column is called “gpu.tmie”. Did you mean gpu.time\?/);
  assert.match(await filter(page, 'fragment>1'), /Did you mean fragment.invocations\?/);
  assert.match(await filter(page, 'gpu.time>'), /needs a column and a value/);
  assert.match(await filter(page, 'label>1'), /Label is text/);
  assert.deepEqual(await gridRows(page), []);
}));

test('the label tree sorts and filters as a tree', inGame('labels', async (page) => {
  assert.deepEqual((await gridRows(page)).map((row) => `${row.Label} ${row.Events} ${row['gpu.time']}`),
    ['Shadows 24 24.00 ms', 'Scene 24 45.00 ms', 'Opaque 12 39.00 ms', 'Glass 12 6.00 ms', 'Blur 12 ~24.00 ms', '(no label) 12 3.00 ms']);
  await page.click('th >> text=gpu.time');
  await page.click('th >> text=gpu.time');
  assert.deepEqual(await gridColumn(page, 'Label'), ['(no label)', 'Shadows', 'Blur', 'Scene', 'Glass', 'Opaque']);
  await filter(page, 'glass');
  assert.deepEqual(await gridColumn(page, 'Label'), ['Scene', 'Glass']);
}));

test('the keyboard alone leads from a label to its slowest event in the timeline', inGame('overview', async (page) => {
  await press(page, '3');
  await shown(page, 'labels');
  await press(page, 'ArrowDown', 'ArrowLeft');
  assert.deepEqual(await gridColumn(page, 'Label'), ['Shadows', 'Scene', 'Blur', '(no label)']);
  await press(page, 'ArrowRight', 'ArrowDown');
  assert.equal(await selected(page), 'Opaque');
  await press(page, 'ArrowLeft', 'Enter');
  await shown(page, 'events');
  assert.equal(await page.textContent('output'), '24 of 72 events');
  await press(page, 'End');
  assert.equal(await selected(page), '58');
  await press(page, 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter', '/');
  await page.keyboard.type('frame>1');
  await press(page, 'Enter');
  assert.equal(await selected(page), '37');
  await press(page, 'Enter');
  await page.waitForSelector('.details h2');
  assert.equal(await page.textContent('.details h2'), 'lit 6.00 ms');
  await page.goBack();
  await shown(page, 'events');
  assert.equal(await page.textContent('output'), '20 of 72 events');
}));

test('a pipeline leads to its events, and the picker chooses the columns', inGame('pipelines', async (page) => {
  assert.deepEqual(await gridColumn(page, 'Pipeline'), ['lit', 'depth', 'Post::blur', '(copy)']);
  await page.click('td >> text=(copy)');
  await page.dispatchEvent('td >> text=(copy)', 'dblclick');
  await shown(page, 'events');
  assert.deepEqual(await gridColumn(page, 'Command'), Array(12).fill('vkCmdCopyBuffer'));
  await page.click('.picker summary');
  await page.uncheck('.picker >> text=fragment.invocations');
  await page.waitForSelector('th >> text=fragment.invocations', { state: 'detached' });
  assert.equal((await gridColumn(page, 'gpu.time'))[0], '250.0 µs');
}));

test('it follows the system into the dark, and T turns that round', inGame('timeline', async (page) => {
  const brightness = () => page.evaluate(() => [
    Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)),
    document.querySelector('.tracks').getContext('2d').getImageData(2, 2, 1, 1).data[0]]);
  assert.ok(Math.max(...await brightness()) < 50);
  await press(page, 't');
  assert.ok(Math.min(...await brightness()) > 200);
}, { colorScheme: 'dark' }));

test("a real run's events are those that the command prints", async () => {
  run('gputally', 'record -c gpu.time,compute.invocations -o real.gtally -- known-work labels', LAVAPIPE);
  run('gputally', 'report real.gtally --format html -o real.html');
  const { rows } = JSON.parse(run('gputally', 'report real.gtally --by event --format json'));
  const dispatches = rows.filter(({ kind }) => kind === 'dispatch');
  assert.equal(dispatches.length, 9);
  await withView(browser, 'real.html', 'events', async (page) => {
    await filter(page, 'kind=dispatch');
    assert.deepEqual((await gridRows(page)).map((row) => [row.Event, row.Label, row['compute.invocations']]),
      dispatches.map(({ event, label, values }) => [`${event}`, label, `${values['compute.invocations']}`]));
  });
});

test('a long run comes through every packing exactly, and scrolls to its end', () => (
  withView(browser, madePage('long'), 'events', async (page) => {
    const wrong = await page.evaluate(async () => {
      const { report } = await import('page/data/report.js');
      const [{ events, counters }] = report.adapters;
      const { numbers } = await events.values(counters.findIndex(({ name }) => name === 'fragment.invocations'));
      const expected = (i) => [i % 200, i * 7919 % 60000, i * 7919 % 1000003, 2 ** 40 * (i % 3) + 0.5][i >> 16];
      return [numbers.length, numbers.filter((number, i) => number !== expected(i)).length];
    });
    assert.deepEqual(wrong, [200000, 0]);
    await page.$eval('.grid', (grid) => grid.scrollTo(0, grid.scrollHeight));
    await page.waitForSelector('td >> text="199999"');
  })));

test('a run that was cut short, untimed or sampled coarsely says so', () => (
  withView(browser, madePage('poor'), 'overview', async (page) => {
    assert.match(await page.textContent('.notes.failure'), /incomplete: 5 of its events were lost/);
    assert.deepEqual(await page.locator('nav a').allTextContents(), ['Overview', 'Timeline', 'Events']);
    await press(page, '2');
    await shown(page, 'timeline');
    assert.match(await page.textContent('main'), /Nothing in this run was timed/);
    await press(page, '3');
    await shown(page, 'events');
    const [sample] = await gridRows(page);
    assert.deepEqual([sample.Events, sample.Start, sample['gpu.time']], ['3', 'missing', 'missing']);
  })));

test('a filter may be written as the page prints its values', () => withView(browser, game, 'events', async (page) => {
  for (const [loose, strict] of [
    ['gpu.time > 1 ms', 'gpu.time>1ms'], ['kind==draw', 'kind=draw'], ['lit and glass', 'lit glass'],
    ['fragment.invocations>4,999', 'fragment.invocations>4999'], ['gpu.time = 500.0 µs', 'gpu.time=0.5ms'],
    ['(copy)', 'kind=copy'], ['gpu.time=~2.00 ms', 'kind=dispatch'], ['glass or opaque frame<99', 'scene'],
    ['first use', 'frame=0 kind!=copy event!=1 event!=3'],
  ]) {
    const expected = await filter(page, strict);
    assert.match(expected, /^[1-9]\d* of 72 events/);
    assert.equal(await filter(page, loose), expected, loose);
  }
}));

test('a counter that is not shown still filters and sorts', inGame('events?counters=gpu.time&sort=-fragment.invocations', async (page) => {
  const [first] = await gridRows(page);
  assert.deepEqual([first.Label, first['fragment.invocations']], ['Scene/Opaque', undefined]);
  assert.equal(await filter(page, 'fragment.invocations<1000'), '24 of 72 events');
}));

test('a file that was cut short says so, wherever that was', async () => {
  const whole = readFileSync(join(scratch, game));
  const page = await browser.newPage({ offline: true });
  for (const size of [1000, 20000, whole.length >> 1, whole.length - 200]) {
    writeFileSync(join(scratch, `cut-${size}.html`), whole.subarray(0, size));
    await page.goto(`${pathToFileURL(join(scratch, `cut-${size}.html`))}`);
    assert.match(await page.evaluate(() => document.body.innerText), /cut short/, `${size}`);
  }
  await page.close();
});
