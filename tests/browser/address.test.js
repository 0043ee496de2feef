// The whole state of a view is in its address.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { SMALL_WINDOW, filter, gridColumn, launch, madePage, press, shown, texts, withView } from './support.js';

const browser = await launch();
after(() => browser.close());
const game = madePage('game');

/** All that the user sees: the text, what is chosen, the theme and the pixels of the canvases. */
function sight(page) {
  return page.evaluate(() => ({
    text: document.querySelector('main').innerText,
    filter: document.querySelector('main input')?.value,
    chosen: [...document.querySelectorAll('[aria-selected=true], [aria-sort$=scending]')].map((each) => each.textContent),
    scrolled: document.querySelector('.overview, .stage')?.scrollTop,
    color: getComputedStyle(document.body).color,
    pixels: [...document.querySelectorAll('main canvas')].map((canvas) => (
      canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.reduce((sum, byte) => (31 * sum + byte) | 0))),
  }));
}

/** What is in sight outlives a visit to another view, Back, and a reload, which is as good as a link. */
async function assertKept(page, view, key) {
  const expected = await sight(page);
  const steps = {
    key: () => press(page, key),
    Back: () => page.evaluate(() => history.back()),
    'a reload, and its tab': async () => {
      await page.reload();
      await shown(page, 'frames');
      await page.click(`nav a:nth-child(${key})`);
    },
  };
  for (const [name, comeBack] of Object.entries(steps)) {
    await press(page, '5');
    await shown(page, 'frames');
    await comeBack();
    await shown(page, view);
    assert.deepEqual(await sight(page), expected, name);
  }
  await page.reload();
  await shown(page, view);
  assert.deepEqual(await sight(page), expected, 'a reload');
}

test("a table's filter, order, cursor, scrolling, counters and theme", () => withView(browser, game, 'events', async (page) => {
  await filter(page, 'kind=draw');
  await page.focus('th >> text=gpu.time');
  await press(page, 'Enter', 'PageDown', 'PageDown', 'ArrowUp', 't');
  const before = await texts(page, 'td:first-child, [aria-selected=true] td:first-child');
  await page.click('.picker summary');
  await page.uncheck('.picker >> text=fragment.invocations');
  await press(page, 'Escape');
  assert.equal((await gridColumn(page, 'fragment.invocations'))[0], undefined);
  assert.deepEqual(await texts(page, 'td:first-child, [aria-selected=true] td:first-child'), before);
  await assertKept(page, 'events', '6');
  await press(page, 'Enter');
  await shown(page, 'timeline');
}, SMALL_WINDOW));

test("a tree's folds", () => withView(browser, game, 'labels', async (page) => {
  await press(page, 'ArrowDown', 'ArrowLeft');
  await page.reload();
  await shown(page, 'labels');
  assert.deepEqual(await gridColumn(page, 'Label'), ['Shadows', 'Scene', 'Blur', '(no label)']);
}));

test("the timeline's zoom, selection and scrolling", () => withView(browser, game, 'timeline', async (page) => {
  await press(page, 'w', 'd', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight');
  assert.match(await page.textContent('.details h2'), /^fragment\.invocations/);
  assert.ok((await sight(page)).scrolled > 0);
  await assertKept(page, 'timeline', '2');
}, { viewport: { width: 1024, height: 450 } }));

test("the overview's scrolling", () => withView(browser, game, 'overview', async (page) => {
  await page.$eval('.overview', (element) => element.scrollTo(0, 120));
  await shown(page);
  await page.reload();
  await shown(page, 'overview');
  assert.equal((await sight(page)).scrolled, 120);
}, SMALL_WINDOW));

test('Back does not undo the theme', () => withView(browser, game, 'labels?theme=light', async (page) => {
  await press(page, '1');
  await shown(page, 'overview');
  await press(page, 't');
  await page.evaluate(() => history.back());
  await shown(page, 'labels');
  assert.equal(await page.evaluate(() => location.hash), '#labels?theme=dark');
}));

test('more changes than a browser allows of an address lose nothing', () => withView(browser, game, 'timeline', async (page) => {
  await page.$eval('.stage', (stage) => {
    for (const key of `0${'ws'.repeat(600)}ww`) stage.dispatchEvent(new KeyboardEvent('keydown', { key }));
  });
  await page.waitForFunction(() => location.hash.includes('length=51444444'));
}));

test('an address that makes no sense still opens a view', () => withView(browser, game, 'events?row=1e99&top=999&sort=-x&adapter=7&counters=?&label=-1&theme=pink', async (page) => {
  assert.equal(await page.textContent('.toolbar output'), '72 events');
  for (const [hash, view] of [['timeline?from=9999999999999&length=0&table=4&row=777', 'timeline'], ['labels?folded=x..-1', 'labels'], ['__proto__?%', 'overview']]) {
    await page.evaluate((next) => { location.hash = next; }, hash);
    await shown(page, view);
  }
}));
