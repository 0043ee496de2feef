// The view of shaders: targets side by side, blocks, register pressure, dependencies and source, and
// the ways there from a run's other views.

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { LAVAPIPE, SMALL_WINDOW, alter, cutOff, filter, launch, press, run, scratch, shown, texts, withView } from './support.js';

const browser = await launch();
after(() => browser.close());

const HOSTILE = '<img>&.comp';
for (const [from, to] of [['loop.comp', HOSTILE], ['pressure.comp', 'pressure.comp']]) {
  copyFileSync(new URL(`../shader/data/${from}`, import.meta.url), join(scratch, to));
}
const command = `shader --target gfx9,gfx11,vulkan -DCOUNT=16 ${HOSTILE} pressure.comp`;
run('gputally', `${command} --format html -o shaders.html`);
const { targets } = JSON.parse(run('gputally', `${command} --format json`));
const inSurvey = (address, use) => () => withView(browser, 'shaders.html', address, use, SMALL_WINDOW);
const chosen = (page) => texts(page, '.code [aria-current]');

test('each target shows its own code and figures, all in sight at 1024 px', inSurvey('shaders', async (page) => {
  assert.deepEqual(await texts(page, 'aside td'), [HOSTILE, 'pressure.comp']);
  assert.equal(await page.locator('body img').count(), 0);
  await press(page, 'ArrowDown');
  assert.equal(await page.textContent('.toolbar h2'), 'pressure.comp');
  for (const [index, { shaders: [, shader] }] of targets.entries()) {
    const card = `.target:nth-child(${index + 1})`;
    assert.deepEqual(await texts(page, `${card} [data-numbers]`), shader.instructions.map(({ text }) => text));
    assert.equal((await texts(page, `${card} dd`))[0], shader.values['code.instructions'].toLocaleString('en-US'));
  }
  assert.deepEqual(await cutOff(page, '.targets, .card, .card h2, .shader-figures *, .code, [data-numbers]'), []);
  assert.match(await page.textContent('.shader-figures .marked'), /limited by vector registers: \d+ fewer VGPRs give/);
  assert.equal((await texts(page, '.lines > small'))[0], 'addr VGPR SGPR');
  await press(page, 'Enter', 'm');
  const peak = targets[0].shaders[1].values['code.live_registers'];
  assert.match(await page.getAttribute('.code [aria-current]', 'data-numbers'), new RegExp(` ${peak} +\\d+$`));
  await page.click('button >> text=gfx9');
  await shown(page);
  assert.deepEqual((await texts(page, '.card h2')).map((title) => title.split(' ')[0]), ['gfx11', 'vulkan']);
}));

test('a wait shows what it is for, and a branch leads to its block', inSurvey('shaders', async (page) => {
  const card = page.locator('.target').first();
  await card.getByText('s_waitcnt lgkmcnt(0)').first().click();
  assert.match(await card.locator('.related').first().textContent(), /^s_load/);
  assert.match(await card.locator('.instruction').textContent(), /lgkmcnt/);
  assert.ok(await card.getByText('loop depth 1').count() > 0);
  await card.locator('.block button').first().click();
  const { blocks, instructions } = targets[0].shaders[0];
  assert.deepEqual(await chosen(page), [instructions[blocks[blocks[0].successors[0].block].first_instruction].text]);
  await card.getByText('s_cbranch_scc1').first().click();
  const name = /BB\d+/.exec((await chosen(page))[0])[0];
  await press(page, 'Enter');
  assert.deepEqual(await chosen(page), [instructions[blocks.find((block) => block.name === name).first_instruction].text]);
}));

test('the keys go on from where they were, a reload keeps the place, and code is copied without its numbers', inSurvey('shaders?pipeline=1', async (page) => {
  const place = () => page.$eval('.code', (code) => {
    const lines = [...code.querySelectorAll('[data-numbers]')];
    return [lines.findIndex((line) => line.hasAttribute('aria-current')),
      lines.findIndex((line) => line.getBoundingClientRect().bottom > code.getBoundingClientRect().top + 2)];
  });
  await press(page, 'Enter', 'End', 'PageUp', 'PageUp', 'PageDown');
  const [cursor] = await place();
  await press(page, 'ArrowDown');
  const expected = await place();
  assert.ok(cursor > 100 && expected[0] === cursor + 1 && expected[1] > 100, `${expected}`);
  await page.reload();
  await shown(page, 'shaders');
  assert.deepEqual(await place(), expected);
  const copied = await page.$eval('.code [aria-current]', (line) => {
    getSelection().setBaseAndExtent(line.firstChild, 0, line.nextSibling.firstChild, line.nextSibling.textContent.length);
    return `${getSelection()}`;
  });
  assert.deepEqual(copied.split('\n'), targets[0].shaders[1].instructions.slice(cursor + 1, cursor + 3).map(({ text }) => text));
}));

test('an instruction shows its line of the source, and a line its instructions', inSurvey('shaders?toggled=0.1.source', async (page) => {
  await page.getByText(/OpExtInst.* Sin /).click();
  assert.equal((await chosen(page))[1].trim(), 'sum += sin(sum);');
  await page.locator('.source').getByText('barrier();').click();
  assert.match((await chosen(page))[0], /^OpControlBarrier/);
}));

test('the 51st of 60 pipelines stays in sight, and the list has a filter', () => {
  const names = Array.from({ length: 60 }, (_, index) => `s${index + 10}.spv`);
  run('glslangValidator', '-V -DCOUNT=1 pressure.comp -o one.spv');
  for (const name of names) copyFileSync(join(scratch, 'one.spv'), join(scratch, name));
  run('gputally', `shader --target vulkan ${names.join(' ')} --format html -o many.html`);
  assert.equal(readFileSync(join(scratch, 'many.html'), 'utf8').match(/id="attachment-/g).length, 1);
  return withView(browser, 'many.html', 'shaders', async (page) => {
    await press(page, 'End');
    const { x, y } = await page.locator('td >> text=s60.spv').boundingBox();
    await page.mouse.click(x + 2, y + 2);
    await shown(page);
    assert.deepEqual(await texts(page, '[aria-selected=true] td, .toolbar h2'), ['s60.spv', 's60.spv']);
    assert.equal(await filter(page, 's33'), '1 of 60 pipelines');
    assert.equal(await page.textContent('.toolbar h2'), 's33.spv');
  }, SMALL_WINDOW);
});

function recordedPage(name, options) {
  run('gputally', `record -s time ${options}-o ${name}.gtally -- known-work pipelines`, LAVAPIPE);
  run('gputally', `report ${name}.gtally --format html -o ${name}.html`);
  return `${name}.html`;
}

test("a run's page leads from a pipeline or an event to its shaders, and back", () => withView(browser, recordedPage('public', ''), 'pipelines', async (page) => {
  const [, { name, instructions }] = JSON.parse(run('gputally', 'shader --target vulkan public.gtally --format json')).shaders;
  await filter(page, `pipeline="${name}"`);
  await press(page, 'Enter', 'c');
  await shown(page, 'shaders');
  assert.equal(await page.textContent('.toolbar h2'), name);
  assert.deepEqual(await texts(page, '[data-numbers]'), instructions.map(({ text }) => text));
  assert.match(await page.textContent('.shaders > div > p'), /only with --keep-private/);
  await press(page, 'e');
  await shown(page, 'events');
  for (const keys of [['c'], ['e', 'Enter', 'c']]) {
    for (const key of keys) await press(page, key);
    await shown(page, 'shaders');
    assert.equal(await page.textContent('.toolbar h2'), name);
  }
  await press(page, 'p');
  await shown(page, 'pipelines');
  assert.equal(await page.textContent('[aria-selected=true] td'), name);
}));

test('source text is in a page only if the run was asked to keep it', async () => {
  run('gputally', 'record -s time --keep-private -o private.gtally -- known-work pipelines', LAVAPIPE);
  run('glslangValidator', `-V -g -DCOUNT=1 ${join(scratch, 'pressure.comp')} -o sourced.spv`);
  alter('private.gtally', "UPDATE shader_modules SET spirv = readfile('sourced.spv')");
  run('gputally', 'report private.gtally --format html -o private.html');
  await withView(browser, 'private.html', 'shaders', async (page) => {
    assert.match(await page.textContent('.source'), /void main/);
  });
  // So is a run of the first release.
  alter('private.gtally', "DELETE FROM facts WHERE name = 'private'");
  run('gputally', 'report private.gtally --format html -o old.html');
  await withView(browser, 'old.html', 'shaders', async (page) => {
    const sources = await page.evaluate(async () => {
      const { readAttachment } = await import('page/data/packed.js');
      return (await readAttachment(1)).sources;
    });
    assert.ok(sources.length > 0 && sources.every(({ name, text }) => !name.includes('/') && text === null));
  });
});

test('a page with none or only some of the shaders says so', async () => {
  await withView(browser, recordedPage('bare', '--no-shaders '), 'pipelines', async (page) => {
    await filter(page, 'pipeline:compute');
    assert.match(await page.textContent('.grounds'), /holds no shaders.*--no-shaders/);
    assert.ok(!(await texts(page, 'nav a, .leads a')).some((title) => title.startsWith('Shaders')));
  });
  run('gputally', 'shader --target vulkan --top 1 public.gtally --format html -o top.html');
  await withView(browser, 'top.html', 'shaders', async (page) => {
    assert.match(await page.textContent('aside > p'), /^1 of the run's \d+\..*--top/);
  });
});

test('shaders that are huge or damaged cost a page nothing else', () => {
  recordedPage('huge', '');
  alter('huge.gtally', 'UPDATE shader_modules SET spirv = zeroblob(9 << 20)');
  run('gputally', 'report huge.gtally --format html -o huge.html');
  return withView(browser, 'huge.html', 'shaders', async (page) => {
    assert.match(await page.textContent('aside > p'), /^1 of the run's \d+\. .*costliest pipelines only/);
    assert.match(await page.textContent('.target .problem'), /SPIR-V/);
  });
});
