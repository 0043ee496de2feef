// The timeline. The expected values follow from the run "game" in made_runs.c.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { alter, gridColumn, launch, madePage, painted, press, run, shown, withView } from './support.js';

const browser = await launch();
after(() => browser.close());
const game = madePage('game');
const inTimeline = (use) => () => withView(browser, game, 'timeline', use);
const range = (page) => page.textContent('output');

async function selection(page, expected) {
  await page.waitForFunction((text) => document.querySelector('.details h2')?.textContent === text, expected, { timeout: 10000 })
    .catch(async () => assert.equal(await page.textContent('.details h2'), expected));
  return page.textContent('.details dl');
}

/** The point of the window for a time on a track, while the whole run is in sight. */
function pointOf(page, title, timeMs) {
  return page.evaluate(async ([wanted, ms]) => {
    const { layOutTracks } = await import('page/timeline/tracks.js');
    const { GUTTER } = await import('page/timeline/viewport.js');
    const { RULER_HEIGHT } = await import('page/timeline/paint.js');
    const { tracks, endNs } = await layOutTracks();
    const { top, height } = tracks.find((track) => track.title === wanted);
    const box = document.querySelector('.tracks').getBoundingClientRect();
    return [GUTTER + ms * 1e6 / endNs * (box.width - GUTTER), box.top + RULER_HEIGHT + top + height - 6];
  }, [title, timeMs]);
}

function opacityAt(page, [x, y]) {
  return page.$eval('.tracks', (canvas, at) => (
    canvas.getContext('2d').getImageData(at.x, at.y - canvas.getBoundingClientRect().top, 1, 1).data[3]), { x, y });
}

test('work is painted, and found, at its time', inTimeline(async (page) => {
  await press(page, '0');
  assert.equal(await opacityAt(page, await pointOf(page, 'Queue 0', 76)), 255);
  assert.equal(await opacityAt(page, await pointOf(page, 'Queue 0', 67)), 0);
  await page.mouse.click(...await pointOf(page, 'Queue 0', 76));
  assert.match(await selection(page, 'lit 6.00 ms'), /Start72\.000 ms.*frame 7.*Scene\/Opaque.*fragment\.invocations5,000/);
  await page.mouse.move(...await pointOf(page, 'Queue 1', 12));
  assert.equal(await page.textContent('.tooltip'), 'Post::blur 2.00 ms');
}));

test("a counter's track tells missing from a number", inTimeline(async (page) => {
  await press(page, '0');
  await page.mouse.click(...await pointOf(page, 'fragment.invocations', 13));
  await selection(page, 'fragment.invocations 5,000');
  await press(page, 'ArrowRight');
  await selection(page, "fragment.invocations missing the program's own query, or another user, had the sampler");
  await press(page, 'ArrowUp', 'ArrowUp');
  await selection(page, 'Glass 500.0 µs');
  await press(page, 'ArrowUp');
  await selection(page, 'Scene 3.50 ms');
}));

test('pipelines differ in colour, and a frame shows when selected and leads to its events', () => withView(browser, game, 'timeline?theme=dark', async (page) => {
  const colorAt = ([x, y]) => page.$eval('.tracks', (canvas, at) => (
    [...canvas.getContext('2d').getImageData(at.x, at.y - canvas.getBoundingClientRect().top, 1, 1).data]), { x, y });
  await press(page, '0');
  const [depth, lit, idle] = [await pointOf(page, 'Queue 0', 70.5), await pointOf(page, 'Queue 0', 76), await pointOf(page, 'Queue 1', 76)];
  assert.notDeepEqual(await colorAt(depth), await colorAt(lit));
  assert.equal((await colorAt(idle))[3], 0);
  await page.mouse.click(...await pointOf(page, 'Frames', 76));
  await selection(page, 'Frame 7 8.75 ms');
  await painted(page);
  assert.ok((await colorAt(idle))[3] > 0);
  await press(page, 'e');
  await shown(page, 'events');
  assert.deepEqual(await gridColumn(page, 'Frame'), Array(6).fill('7'));
}));

test('the keys still work after a click on the strip or on a button', inTimeline(async (page) => {
  for (const selector of ['.minimap', 'text=Whole run', 'text=Theme']) {
    await page.click(selector);
    await press(page, '0', 'w');
    assert.equal(await range(page), '77.17 ms of 115.8 ms', selector);
  }
}));

test('CPU zones have tracks above the queues', () => withView(browser, madePage('zoned'), 'timeline', async (page) => {
  await press(page, '0');
  await page.mouse.click(...await pointOf(page, 'Main', 72));
  await selection(page, 'Update 8.00 ms');
  await press(page, 'ArrowDown');
  await selection(page, 'Record 3.00 ms');
}));

test('keys, the wheel and a drag all zoom', inTimeline(async (page) => {
  await press(page, '0');
  assert.equal(await range(page), '115.8 ms of 115.8 ms');
  await press(page, 'w', 'w');
  assert.equal(await range(page), '51.44 ms of 115.8 ms');
  await press(page, 's', 's', 's');
  assert.equal(await range(page), '115.8 ms of 115.8 ms');

  const [from, to, event] = [await pointOf(page, 'Queue 0', 20), await pointOf(page, 'Queue 0', 60), await pointOf(page, 'Queue 0', 76)];
  await page.mouse.move(...event);
  await page.mouse.wheel(0, -1000);
  await page.waitForSelector('output >> text=/^5\\.\\d\\d ms/');
  await painted(page);
  await page.mouse.click(...event);
  await selection(page, 'lit 6.00 ms');
  await press(page, 'f');
  assert.match(await range(page), /^7\.20 ms/);

  await press(page, 'Escape', '0');
  await page.keyboard.down('Shift');
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
  assert.match(await range(page), /^(39\.[89]|40\.[01])/);
}));

test('the indexes agree with plain loops over random data', inTimeline(async (page) => {
  const faults = await page.evaluate(async () => {
    const { sortedRows, allRows } = await import('page/data/sort.js');
    const { Peaks, HAS_GAP } = await import('page/timeline/peaks.js');
    const { Spans } = await import('page/timeline/spans.js');
    let seed = 1;
    const below = (limit) => (seed = seed * 48271 % 2147483647) % limit;
    const found = [];
    for (const count of [0, 1, 15, 16, 17, 256, 257, 5000]) {
      const numbers = Float64Array.from({ length: count }, () => [NaN, -0, below(9) - 4, (below(1e6) - 5e5) / 8, 2 ** below(70)][below(5)]);
      for (const sign of [1, -1]) {
        const key = (row) => (Number.isNaN(numbers[row]) ? 1e300 : sign * numbers[row]);
        if (`${sortedRows(numbers, sign < 0)}` !== `${[...numbers.keys()].sort((a, b) => key(a) - key(b))}`) found.push(`sort ${count}`);
      }
      const peaks = new Peaks({ numbers, states: Uint16Array.from(numbers, (number) => (Number.isNaN(number) ? 5 : 0)) }, allRows(count));
      const start = Float64Array.from(sortedRows(numbers, false), (place) => 10 * place);
      const duration = start.map(() => below(11));
      const spans = new Spans({ start, duration, flags: new Float64Array(count) }, allRows(count), 0);
      for (let trial = 0; trial < 100; trial++) {
        const first = below(count + 1);
        const end = first + below(count + 1 - first);
        const part = [...numbers.subarray(first, end)];
        peaks.measure(first, end);
        if (peaks.peak !== Math.max(...part.filter((number) => !Number.isNaN(number)))
          || peaks.flags !== (part.includes(NaN) ? HAS_GAP : 0)) found.push(`peak ${count} ${first} ${end}`);
        const [from, to] = [10 * first + 3, 10 * end + 7];
        const busy = start.reduce((sum, at, i) => sum + Math.max(0, Math.min(to, at + duration[i]) - Math.max(from, at)), 0);
        if (spans.coverage(from, to) !== busy / (to - from)) found.push(`coverage ${count} ${from} ${to}`);
      }
    }
    return found;
  });
  assert.deepEqual(faults, []);
}));

test("a thread's calls have a track, and the overview their sums", async () => {
  run('made-runs', 'game');
  alter('game.gtally', 'INSERT INTO calls VALUES (0, 7, 9, 1070000000, 8000000, 500, 0, 0);');
  run('gputally', 'report game.gtally --format html -o calls.html');
  await withView(browser, 'calls.html', 'timeline', async (page) => {
    await press(page, '0');
    await page.mouse.click(...await pointOf(page, 'Thread 9', 74));
    assert.match(await selection(page, 'vkGetFenceStatus, in a loop 8.00 ms'), /Start70\.000 ms/);
  });
  await withView(browser, 'calls.html', 'overview', async (page) => {
    assert.match(await page.textContent('.about dl'), /GPU62\.2% busy.*CPU.*8\.00 ms in waits/);
  });
});
