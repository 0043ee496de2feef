// Making runs and reports with the built command, and opening them in headless Chromium.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export const build = resolve(process.env.GTALLY_BUILD_DIR ?? fileURLToPath(new URL('../../build', import.meta.url)));
export const scratch = mkdtempSync(join(tmpdir(), 'gputally-browser-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Runs a program of the build's in the scratch folder, and returns its stdout. */
export function run(program, args, environment = {}) {
  const PATH = [join(build, 'bin'), join(build, 'tests'), process.env.PATH].join(delimiter);
  return execFileSync(program, args.split(' '), {
    cwd: scratch, env: { ...process.env, PATH, ...environment }, stdio: 'pipe', maxBuffer: 1 << 28, encoding: 'utf8',
  });
}

/** Makes one of made_runs.c's runs, and its page. Returns the page's name. */
export function madePage(name) {
  run('made-runs', name);
  run('gputally', `report ${name}.gtally --format html -o ${name}.html`);
  return `${name}.html`;
}

export function launch() {
  const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync'],
  });
}

/** Waits until a view is there, and painted. */
export async function shown(page, view) {
  await page.waitForSelector(`main[data-view=${view}]:not([aria-busy])`);
  await painted(page);
}

export function painted(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** Opens a view for `use`. Any script error, dialog or request for anything else is a failure. */
export async function withView(browser, file, view, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true, ...options });
  const url = pathToFileURL(join(scratch, file)).href;
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  // Chromium has advice for the tests that read pixels back.
  page.on('console', (message) => message.text().includes('willReadFrequently') || faults.push(message.text()));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => /^data:/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()));
  try {
    await page.goto(`${url}#${view}`);
    await shown(page, view);
    return await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults.map((fault) => fault.slice(0, 300)), []);
  }
}

/** The texts of the rows in sight, each an object by heading. */
export function gridRows(page) {
  return page.$eval('.grid', (grid) => {
    const titles = [...grid.querySelectorAll('th')].map((heading) => heading.textContent);
    return [...grid.querySelectorAll('tbody tr')].map(
      (line) => Object.fromEntries([...line.cells].map((cell, index) => [titles[index], cell.textContent])));
  });
}

export async function gridColumn(page, title) {
  return (await gridRows(page)).map((row) => row[title]);
}

/** Types a filter, and returns what the page then says of it. */
export async function filter(page, text) {
  await page.fill('.toolbar input', text);
  return page.textContent('.toolbar output');
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await painted(page);
}
