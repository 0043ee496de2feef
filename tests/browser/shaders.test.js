// The view of shaders: targets side by side, blocks, register pressure and dependencies.

import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launch, painted, run, scratch, withView } from './support.js';

const browser = await launch();
after(() => browser.close());

const HOSTILE = '<img>&.comp';
for (const [from, to] of [['loop.comp', HOSTILE], ['pressure.comp', 'pressure.comp']]) {
  copyFileSync(new URL(`../shader/data/${from}`, import.meta.url), join(scratch, to));
}
const command = `shader --target gfx9,gfx11,vulkan -DCOUNT=16 ${HOSTILE} pressure.comp`;
run('gputally', `${command} --format html -o shaders.html`);
const { targets } = JSON.parse(run('gputally', `${command} --format json`));

test('each target shows its own code and figures', () => withView(browser, 'shaders.html', 'shaders', async (page) => {
  assert.deepEqual(await page.locator('aside a').allTextContents(), [HOSTILE, 'pressure.comp']);
  assert.equal(await page.locator('body img').count(), 0);
  await page.click('aside a:last-child');
  await page.waitForSelector('aside a:last-child[aria-current]');
  await painted(page);
  for (const [index, { shaders: [, shader] }] of targets.entries()) {
    const card = page.locator('.targets .card').nth(index);
    assert.equal(await card.locator('code').first().textContent(), shader.instructions[0].text);
    assert.equal(await card.locator('dd').first().textContent(), shader.values['code.instructions'].toLocaleString('en-US'));
    assert.ok(await card.locator('code').count() < shader.instructions.length);
  }
  assert.match(await page.textContent('.shader-figures .marked'), /fewer VGPRs give/);
  const chart = page.locator('.pressure').first();
  await chart.click({ position: { x: (await chart.boundingBox()).width / 2, y: 40 } });
  assert.ok(Number(await page.textContent('.chosen small:nth-child(2)')) >= 64);
}));

test('a wait shows what it is for, and a branch leads to its block', () => withView(browser, 'shaders.html', 'shaders', async (page) => {
  const card = page.locator('.targets .card').first();
  await card.getByText('s_waitcnt lgkmcnt(0)').first().click();
  assert.match(await card.locator('.awaited code').first().textContent(), /^s_load/);
  assert.match(await card.locator('.instruction').textContent(), /lgkmcnt/);
  assert.ok(await card.getByText('loop depth 1').count() > 0);
  await card.locator('.block button').first().click();
  const { blocks, instructions } = targets[0].shaders[0];
  assert.equal(await card.locator('.chosen code').textContent(), instructions[blocks[blocks[0].successors[0].block].first_instruction].text);
}));
