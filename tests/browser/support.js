// Making runs and reports with the built command, and opening them in a headless browser: the one
// that GTALLY_TEST_BROWSER names, chromium or firefox.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { machine, tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium, firefox } from 'playwright-core';

export const build = resolve(process.env.GTALLY_BUILD_DIR ?? fileURLToPath(new URL('../../build', import.meta.url)));
export const SMALL_WINDOW = { viewport: { width: 1024, height: 700 } };
export const scratch = mkdtempSync(join(tmpdir(), 'gputally-browser-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Runs a program of the build's in the scratch folder, and returns its stdout. */
export function run(program, args, environment = {}) {
  const PATH = [join(build, 'bin'), join(build, 'tests'), process.env.PATH].join(delimiter);
  return execFileSync(program, args.split(' '), {
    cwd: scratch, env: { ...process.env, PATH, ...environment }, stdio: 'pipe', maxBuffer: 1 << 28, encoding: 'utf8',
  });
}

export const LAVAPIPE = { VK_ICD_FILENAMES: `/usr/share/vulkan/icd.d/lvp_icd.${machine()}.json` };

/** Makes one of made_runs.c's runs, and its page. Returns the page's name. */
export function madePage(name) {
  run('made-runs', name);
  run('gputally', `report ${name}.gtally --format html -o ${name}.html`);
  return `${name}.html`;
}

const programOf = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);

/** Neither makes a request of its own. Firefox is driven by WebDriver BiDi, so Debian's build will do. */
const LAUNCHERS = {
  chromium: () => chromium.launch({
    executablePath: programOf('chromium'),
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync'],
  }),
  firefox: () => firefox.launch({
    channel: 'moz-firefox',
    executablePath: programOf('firefox-esr'),
    // Without this, a release build ignores services.settings.server.
    env: { ...process.env, HOME: scratch, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    firefoxUserPrefs: {
      'app.normandy.enabled': false,
      'app.update.auto': false,
      'browser.region.update.enabled': false,
      'datareporting.healthreport.uploadEnabled': false,
      'datareporting.policy.dataSubmissionEnabled': false,
      'dom.push.connection.enabled': false,
      'extensions.update.enabled': false,
      'network.captive-portal-service.enabled': false,
      'network.dns.disabled': true,
      'network.proxy.type': 0,
      'network.trr.mode': 5,
      'services.settings.server': 'data:,#remote-settings-dummy/v1',
      'toolkit.telemetry.enabled': false,
      'toolkit.telemetry.unified': false,
      // Its driver cannot emulate the dark theme, so it always has that.
      'layout.css.prefers-color-scheme.content-override': 0,
      // Starting a process for each page would take most of the time.
      'dom.ipc.keepProcessesAlive.file': 1,
      'dom.ipc.processPrelaunch.enabled': false,
      'fission.autostart': false,
    },
  }),
};

export const launch = LAUNCHERS[process.env.GTALLY_TEST_BROWSER ?? 'chromium'];

/** Waits until a view is there, and painted. */
export function shown(page, view) {
  return page.evaluate(async (id) => {
    const deadline = performance.now() + 60000;
    for (let readyFrames = 0; readyFrames < 3; await new Promise(requestAnimationFrame)) {
      if (performance.now() > deadline) throw new Error(`${id ?? 'the view'} is not shown at ${location.hash}`);
      const isReady = document.querySelector(id ? `main[data-view=${id}]` : 'main') && !document.querySelector('[aria-busy]');
      readyFrames = isReady ? readyFrames + 1 : 0;
    }
  }, view);
}

export function painted(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** Opening a window takes longer than most tests, so a file's tests share one for each set of options. */
const windows = new Map();

async function openWindow(browser, options) {
  const page = await browser.newPage({ offline: true, ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  // Chromium has advice for the tests that read pixels back.
  page.on('console', (message) => message.text().includes('willReadFrequently') || faults.push(message.text()));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => /^data:/.test(request.url()) || (request.isNavigationRequest() && request.url().startsWith('file:')) || faults.push(request.url()));
  return { page, faults };
}

/**
 * Opens an address, such as `events?filter=lit`, for `use`. Any script error, dialog or request for
 * anything else is a failure.
 */
export async function withView(browser, file, address, use, { viewport = { width: 1400, height: 900 }, ...options } = {}) {
  const key = JSON.stringify(options);
  if (!windows.has(key)) windows.set(key, await openWindow(browser, { viewport, ...options }));
  const { page, faults } = windows.get(key);
  try {
    await page.setViewportSize(viewport);
    await page.goto(`${pathToFileURL(join(scratch, file))}#${address}`);
    await shown(page, address.split('?')[0]);
    return await use(page);
  } finally {
    await page.goto('about:blank');
    assert.deepEqual(faults.splice(0).map((fault) => fault.slice(0, 300)), []);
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

/** Enters a filter, and returns what the page then says of it. */
export function filter(page, text) {
  return page.evaluate(async (value) => {
    const input = Object.assign(document.querySelector('.toolbar input'), { value });
    input.focus();
    input.dispatchEvent(new Event('input'));
    while (document.querySelector('[aria-busy]')) await new Promise(requestAnimationFrame);
    return document.querySelector('.toolbar output').textContent;
  }, text);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await shown(page);
}

/** The texts of all that a selector finds, and that is not hidden. */
export function texts(page, selector) {
  return page.evaluate((wanted) => [...document.querySelectorAll(wanted)]
    .filter((element) => !element.closest('[hidden]')).map((element) => element.textContent), selector);
}

/** What reaches sideways out of its box or the window, among all that a selector finds. */
export function cutOff(page, selector) {
  return page.evaluate((wanted) => [...document.querySelectorAll(wanted)]
    .filter((element) => element.scrollWidth > element.clientWidth + 1 || element.getBoundingClientRect().right > innerWidth + 1)
    .map((element) => `${element.tagName}.${element.className}: ${element.textContent.slice(0, 60)}`), selector);
}

/** Runs SQL on a run in the scratch folder. */
export function alter(file, sql) {
  execFileSync('sqlite3', [file, sql], { cwd: scratch });
}
