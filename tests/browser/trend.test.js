// A history of runs. The expected values follow from made_game_history in ../trend/made_history.h.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { SMALL_WINDOW, filter, gridColumn, gridRows, launch, press, run, shown, withView } from './support.js';

const browser = await launch();
after(() => browser.close());
run('made-history', '40');
run('gputally', 'trend runs --format html -o trend.html');
const inTrend = (use) => () => withView(browser, 'trend.html', 'trend', use, SMALL_WINDOW);

/** The share of the chart's pixels of a colour that lie left of its middle. */
function leftShareOf(page, name) {
  return page.$eval('.chart canvas', (canvas, color) => {
    const wanted = getComputedStyle(canvas).getPropertyValue(color).match(/\w\w/g).map((digits) => parseInt(digits, 16));
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const columns = [];
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 3] === 255 && wanted.every((part, index) => data[i + index] === part)) columns.push(i / 4 % canvas.width);
    }
    return columns.filter((column) => column < canvas.width / 2).length / columns.length;
  }, name);
}

test('the changes are those of the command, and all in sight at 1024 px', inTrend(async (page) => {
  await filter(page, 'counter=gpu.time work!=total');
  assert.deepEqual((await gridRows(page)).map((row) => [row.Kind, row.Run, row.Work, row.Also]), [
    ['step', '21', 'Scene/Opaque: lit', 'shader'], ['added', '31', 'Post: bloom', ''], ['creep', '1..40', 'Shadows: depth', '']]);
  assert.ok(await page.$eval('.grid', (grid) => grid.scrollWidth <= grid.clientWidth));
  await filter(page, 'change>0.8ms');
  assert.deepEqual(await gridColumn(page, 'Work'), ['total', 'Scene/Opaque: lit']);
  assert.match(await page.textContent('.notes'), /at 11 the driver changes/);
}));

test('the chart follows the cursor, and keys read it', inTrend(async (page) => {
  await filter(page, 'counter=fragment.invocations work!=total');
  await press(page, 'Enter');
  assert.equal(await page.textContent('.chart h2'), 'Post: bloom · fragment.invocations');
  assert.match(await page.textContent('.chart output'), /^31: 300 /);
  assert.equal(await leftShareOf(page, '--accent'), 0);
  assert.equal(await leftShareOf(page, '--bad'), 0);
  assert.equal(await leftShareOf(page, '--warning'), 1);
  await press(page, 'ArrowLeft');
  assert.match(await page.textContent('.chart output'), /^30: – /);
  await press(page, 'ArrowDown');
  assert.match(await page.textContent('.chart output'), /^21: 5,001 /);
  await press(page, 'ArrowLeft');
  assert.match(await page.textContent('.chart output'), /^20: 5,000 /);
  await page.reload();
  await shown(page, 'trend');
  assert.match(await page.textContent('.chart output'), /^20: 5,000 /);
}));

test('figures that never changed have charts too', inTrend(async (page) => {
  await page.click('text=All figures');
  await page.waitForSelector('th >> text=Last');
  await filter(page, 'tone counter=fragment.invocations');
  assert.deepEqual((await gridRows(page)).map((row) => [row.Work, row.Last, row.Changes]), [['Post: tone', '900', '0']]);
  assert.match(await page.textContent('.chart output'), /^40: 900 /);
}));

test('hostile names do nothing in a history', () => {
  for (const name of ['game', 'hostile']) run('made-runs', name);
  run('gputally', 'trend game.gtally hostile.gtally --format html -o hostile-trend.html');
  return withView(browser, 'hostile-trend.html', 'trend', async (page) => {
    await filter(page, 'onerror');
    assert.match(await page.textContent('.chart h2'), /^<img src=x onerror=alert\(2\)>/);
    assert.equal(await page.locator('body img, body script').count(), 0);
  });
});
