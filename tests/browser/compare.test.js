// Two runs side by side. The expected values follow from the runs "before" and "after" in made_runs.c.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { SMALL_WINDOW, cutOff, filter, gridColumn, gridRows, launch, press, run, shown, withView } from './support.js';

const browser = await launch();
after(() => browser.close());
for (const name of ['before', 'after', 'hostile']) run('made-runs', name);
run('gputally', 'diff before.gtally after.gtally --format html -o diff.html');
const inDiff = (use) => () => withView(browser, 'diff.html', 'compare?list=tree', use);

test('it opens on what explains the change, added and removed work included', () => withView(browser, 'diff.html', 'compare', async (page) => {
  assert.deepEqual((await gridRows(page)).slice(0, 4).map((row) => [row.Work, row.Change, row.Verdict]), [
    ['Made GPU', '+12.00 ms', 'higher'],
    ['Post::blur  in Bloom', '+24.00 ms', 'added'],
    ['Post::blur  in Blur', '−24.00 ms', 'removed'],
    ['lit  in Scene/Opaque', '+12.00 ms', 'higher, shader changed'],
  ]);
  assert.deepEqual(await cutOff(page, '.grid, .toolbar, td:last-child'), []);
  assert.match(await page.textContent('footer'), /means over the repeats/);
  await press(page, 'ArrowDown', 'e');
  await shown(page, 'events');
  assert.deepEqual(await gridColumn(page, 'Label'), Array(12).fill('Bloom'));
  assert.match(await page.textContent('footer'), /repeat 1 of 5 of the new run/);
  await press(page, '2');
  await shown(page, 'overview');
  assert.match(await page.textContent('footer'), /medians of 5 repeats/);
}, SMALL_WINDOW));

test('times are matched, judged and marked as the command does it', inDiff(async (page) => {
  assert.deepEqual((await gridRows(page)).map((row) => [row.Work, row.Base, row.New, row.Verdict]), [
    ['Made GPU', '96.00 ms', '108.0 ms', 'higher'],
    ['Shadows', '24.00 ms', '24.00 ms', 'within noise'],
    ['depth', '24.00 ms', '24.00 ms', 'within noise'],
    ['Scene', '45.00 ms', '57.00 ms', 'higher'],
    ['Opaque', '39.00 ms', '51.00 ms', 'higher'],
    ['lit', '39.00 ms', '51.00 ms', 'higher, shader changed'],
    ['Glass', '6.00 ms', '6.00 ms', 'within noise'],
    ['lit', '6.00 ms', '6.00 ms', 'within noise, shader changed'],
    ['(copy)', '3.00 ms', '3.00 ms', 'within noise'],
    ['Bloom', '–', '~24.00 ms', 'added'],
    ['Post::blur', '–', '~24.00 ms', 'added'],
    ['Blur', '~24.00 ms', '–', 'removed'],
    ['Post::blur', '~24.00 ms', '–', 'removed'],
  ]);
  assert.match(await page.textContent('.sides'), /Base before\.gtally 5 repeats.*New after\.gtally.*the drivers differ/);
  assert.match(await page.textContent('.noise'), /gpu\.time: noise 0% to 0\.049% .* smallest change/);
}));

test('work that came or went sorts and filters by all of its value', inDiff(async (page) => {
  await filter(page, 'change>20ms');
  assert.deepEqual((await gridRows(page)).slice(1).map((row) => [row.Work, row.Change, row.Percent]),
    [['Bloom', '+24.00 ms', 'new'], ['Post::blur', '+24.00 ms', 'new']]);
  await filter(page, 'percent=-100');
  assert.deepEqual(await gridColumn(page, 'Work'), ['Made GPU', 'Blur', 'Post::blur']);
  await filter(page, '');
  await page.click('th >> text=Change');
  const order = await gridColumn(page, 'Work');
  assert.deepEqual([order[1], order[3], order.at(-2)], ['Bloom', 'Scene', 'Blur']);
}));

test('every column of the tree is in sight at 1024 px', () => withView(browser, 'diff.html', 'compare?list=tree', async (page) => {
  assert.deepEqual(await cutOff(page, '.grid, .toolbar, td:last-child'), []);
}, SMALL_WINDOW));

test('one more fragment shows, and a missing count is no change', inDiff(async (page) => {
  await page.click('.chips >> text=fragment.invocations');
  await page.waitForSelector('td >> text="2,401"');
  await filter(page, 'shadows');
  assert.deepEqual((await gridRows(page)).slice(0, 2).map((row) => [row.Base, row.New, row.Change, row.Verdict]),
    [['missing', 'missing', '', 'missing'], ['2,400', '2,401', '+1', 'higher']]);
}));

test('the other views show the new run', inDiff(async (page) => {
  await press(page, '4');
  await shown(page, 'labels');
  assert.deepEqual(await gridColumn(page, 'Label'), ['Shadows', 'Scene', 'Opaque', 'Glass', 'Bloom', '(no label)']);
}));

test("a check's page opens on its verdict, with the worst rows first", () => {
  assert.throws(() => run('gputally', 'check before.gtally after.gtally --html check.html'), { status: 1 });
  return withView(browser, 'check.html', 'check', async (page) => {
    assert.match(await page.textContent('.outcome'), /^check failed/);
    assert.match(await page.textContent('.notes li'), /^caution/);
    const [worst] = await gridRows(page);
    assert.deepEqual([worst.Verdict, worst.Work, worst.Change], ['failed', 'Scene/Opaque: lit', '+12.00 ms']);
    assert.match(await page.textContent('.grounds'), /time: max_increase/);
    assert.ok(await page.$eval('.grid', (grid) => grid.scrollWidth <= grid.clientWidth));
    await filter(page, 'change>20ms');
    assert.deepEqual(await gridColumn(page, 'Work'), ['Bloom: Post::blur']);
    await filter(page, 'verdict=inconclusive glass');
    assert.match(await page.textContent('.grounds'), /missing in both runs/);
    await press(page, 'Enter', 'Enter');
    await shown(page, 'compare');
    assert.match(await page.textContent('.chips [aria-current]'), /^fragment\.invocations/);
  }, SMALL_WINDOW);
});

test('hostile names do nothing here either', () => {
  run('gputally', 'diff before.gtally hostile.gtally --format html -o hostile-diff.html');
  return withView(browser, 'hostile-diff.html', 'compare?list=tree', async (page) => {
    assert.ok((await gridColumn(page, 'Work')).includes('<img src=x onerror=alert(2)>'));
    assert.equal(await page.locator('body img, body script').count(), 0);
  });
});
