// Users' text stays text, and locales change nothing.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { filter, gridColumn, launch, madePage, press, run, scratch, shown, withView } from './support.js';

const browser = await launch();
after(() => browser.close());
const VIEWS = ['overview', 'timeline', 'labels', 'pipelines', 'frames', 'events'];

async function eachView(page, look) {
  const seen = [];
  for (const [index, view] of VIEWS.entries()) {
    await press(page, `${index + 1}`);
    await shown(page, view);
    seen.push(await look());
  }
  return seen;
}

test('hostile names are shown as they are, and do nothing', () => withView(browser, madePage('hostile'), 'labels', async (page) => {
  const names = ['</script><script>alert(1)</script>', '<!--<script>', '<img src=x onerror=alert(2)>', '"\'&amp; \\ ${alert(3)}',
    '=1+2', '__proto__', 'bell\\x07 \\x1b[2J\\x0aline', 'bad \ufffd\ufffd bytes', '\\u202eesrever \\u2028', 'Größe 日本語 🎮'];
  assert.deepEqual(await gridColumn(page, 'Label'), names);
  const elements = await eachView(page, () => page.locator('body img, body script').count());
  assert.deepEqual(elements, VIEWS.map(() => 0));
  assert.deepEqual(await gridColumn(page, 'Pipeline'), names.map((name) => `first use${name}`));
  assert.equal(await filter(page, '<img'), '1 of 10 events');
  await press(page, 'Enter', 'Enter');
  await page.waitForSelector('.details h2');
  assert.equal(await page.textContent('.details b'), names[2]);
  assert.equal(await page.textContent('header code'), names[1]);
}));

test('a German locale changes no byte of either format', () => {
  run('made-runs', 'game');
  run('localedef', '-i de_DE -f UTF-8 ./de_DE.UTF-8');
  const german = { LOCPATH: join(scratch), LC_ALL: 'de_DE.UTF-8' };
  assert.equal(run('printf', '%.1f 1', german), '1,0');
  for (const format of ['html', 'trace']) {
    const command = `report game.gtally --format ${format}`;
    assert.ok(run('gputally', command, german) === run('gputally', command, { LC_ALL: 'C' }), format);
  }
});

test('a German browser shows the same text and paints the same pixels', async () => {
  const game = madePage('game');
  const look = (locale) => withView(browser, game, 'overview', async (page) => [
    await page.evaluate(() => (1234.5).toLocaleString()),
    await eachView(page, () => page.evaluate(
      () => document.body.innerText + [...document.querySelectorAll('canvas')].map((canvas) => canvas.toDataURL()))),
  ], { locale });
  const [english, german] = [await look('en-US'), await look('de-DE')];
  assert.equal(german[0], '1.234,5');
  VIEWS.forEach((view, index) => assert.ok(german[1][index] === english[1][index], view));
});
