// A list of pipelines, and one shader of the chosen one. The parts are in ../shaders.

import { ofMedians } from 'page/data/basis.js';
import { report } from 'page/data/report.js';
import { allRows } from 'page/data/sort.js';
import { QUALITIES } from 'page/data/values.js';
import { button, el } from 'page/dom.js';
import { plain } from 'page/format.js';
import { currentParams, link, remember } from 'page/links.js';
import { PLACE_KEYS, shaderCards } from 'page/shaders/cards.js';
import { surveyedPipelineIds, targets } from 'page/shaders/document.js';
import { whyNoSource } from 'page/shaders/source.js';
import { pipelineRows } from 'page/views/pipelines.js';
import { textColumn } from 'page/widgets/columns.js';
import { leadBar, toEvents } from 'page/widgets/leads.js';
import { Listing } from 'page/widgets/listing.js';
import { valueNode } from 'page/widgets/value.js';

/** @typedef {import('page/shaders/document.js').Shader} Shader */
/** @typedef {import('page/widgets/leads.js').Lead} Lead */

const NO_PLACE = Object.fromEntries(PLACE_KEYS.map((key) => [key, '']));
/** With more targets than this, the source starts hidden. */
const MOST_TARGETS_BESIDE_SOURCE = 2;

/** A compiler may merge stages, as "vertex+geometry", and not alike for every target. */
const stagesOf = (/** @type {Shader} */ { stage }) => stage.split('+');

/**
 * @param {Shader[]} pipelines A shader of each.
 * @returns {import('page/widgets/columns.js').Column[]}
 */
function columnsOf(pipelines) {
  const names = textColumn('Pipeline', new Float64Array(allRows(pipelines.length)), pipelines.map(({ name }) => name), 130);
  if (!pipelines[0].measured) return [names];
  const times = Float64Array.from(pipelines, ({ measured }) => measured?.time_ns ?? NaN);
  const states = Uint16Array.from(pipelines, ({ measured }) => QUALITIES
    .reduce((state, { flag, name }) => (measured?.time_quality.includes(name) ? state | flag : state), 0));
  /** @type {(row: number) => HTMLElement} */
  const cell = (row) => el('small', {}, !Number.isNaN(times[row]) ? valueNode({ numbers: times, states }, row, 'ns')
    : pipelines[row].measured?.events ? 'not timed' : 'not run');
  return [names, { title: 'Time', width: 86, unit: 'ns', states, keys: () => times, cell }];
}

/**
 * @param {import('page/data/report.js').Adapter | undefined} adapter
 * @returns {Promise<(name: string) => Lead[]>} The ways back to the run's views of a pipeline.
 */
async function waysBack(adapter) {
  const rows = adapter && await pipelineRows(adapter);
  return (name) => {
    const row = rows?.pipeline.indexOf(report.pipelineIds.get(name) ?? -1) ?? -1;
    return rows && row >= 0 ? [{ key: 'p', title: 'Pipelines', href: link('pipelines', { row }) }, ...toEvents(rows.scopeOf(row))] : [];
  };
}

/** @returns {HTMLElement | false} */
function partialNote() {
  const all = report.pipelines.filter(({ hasShaders }) => hasShaders);
  const count = all.filter(({ name }) => surveyedPipelineIds.has(name)).length;
  return count < all.length && el('p', { class: 'hint' }, `${plain(count)} of the run's ${plain(all.length)}. ${report.shaders.absence}`);
}

class ShaderView {
  #title = el('h2');
  #switches = el('div', { class: 'chips' });
  #note = el('p', { class: 'hint' });
  #cards = el('div', { class: 'targets' });
  #list;
  #listing;
  #leads;
  #pipelines;
  #leadsOf;
  #isRestoring = false;
  #latestRequest = 0;

  /** @param {(name: string) => Lead[]} leadsOf */
  constructor(leadsOf) {
    this.#leadsOf = leadsOf;
    this.#pipelines = [...new Map(targets[0].shaders.map((shader) => [shader.pipeline, shader])).values()];
    this.#listing = new Listing({
      noun: 'pipeline',
      rows: this.#pipelines.length,
      columns: columnsOf(this.#pipelines),
      example: 'blur',
      rowKey: 'pipeline',
      onOpen: () => this.#focusCode(),
      onMove: () => this.#isRestoring || this.#change(NO_PLACE),
    });
    this.#list = el('aside', { class: targets.length === 1 ? 'wide' : undefined }, this.#listing.element, partialNote());
    this.element = el('div', { class: 'shaders' }, this.#list);
    this.#leads = leadBar(this.element);
    this.element.append(el('div', {},
      el('div', { class: 'toolbar' }, this.#title, this.#leads.element), this.#switches, this.#note, this.#cards));
  }

  /**
   * @param {URLSearchParams} params
   * @returns {Promise<void>}
   */
  async show(params) {
    this.#isRestoring = true;
    await this.#listing.show(params);
    this.#isRestoring = false;
    await this.#draw();
  }

  /**
   * @param {import('page/links.js').Params} changes
   * @returns {void}
   */
  #change(changes) {
    remember(changes);
    this.#draw();
  }

  /**
   * @param {string} text
   * @param {boolean} isOn
   * @param {import('page/links.js').Params} changes
   * @returns {HTMLElement}
   */
  #switch(text, isOn, changes) {
    const element = button(text, '', () => this.#change(changes));
    element.setAttribute('aria-pressed', String(isOn));
    return element;
  }

  /**
   * The address lists the parts that are not as they start.
   * @param {{key: string, title: string, atFirst: boolean, elements: HTMLElement[]}[]} parts
   * @param {URLSearchParams} params
   * @returns {HTMLElement[]} A switch for each.
   */
  #showParts(parts, params) {
    const toggled = params.get('toggled')?.split('.') ?? [];
    return parts.map(({ key, title, atFirst, elements }) => {
      const isOn = atFirst !== toggled.includes(key);
      for (const element of elements) element.hidden = !isOn;
      const next = toggled.includes(key) ? toggled.filter((each) => each !== key) : [...toggled, key];
      return this.#switch(title, isOn, { toggled: next.join('.') });
    });
  }

  /** @returns {Promise<void>} */
  async #draw() {
    const request = ++this.#latestRequest;
    const params = currentParams();
    const { pipeline, name } = this.#pipelines[this.#listing.grid.current ?? -1] ?? {};
    const byTarget = targets.map((target) => target.shaders.filter((shader) => shader.pipeline === pipeline));
    const stages = [...new Set(byTarget.flat().flatMap(stagesOf))];
    const stage = stages.find((each) => each === params.get('stage')) ?? stages.find((each) => each === 'fragment') ?? stages[0];
    this.element.setAttribute('aria-busy', 'true');
    const cards = await shaderCards(byTarget.map((shaders) => shaders.find((shader) => stagesOf(shader).includes(stage))));
    if (request !== this.#latestRequest || !this.element.isConnected) return;

    const { ofTargets, ofSource } = cards;
    const focused = [...this.#switches.children].find((each) => each === document.activeElement)?.textContent;
    const hadKeys = this.#cards.contains(document.activeElement);
    this.#title.textContent = name ?? 'No pipeline matches the filter';
    this.#leads.offer(this.#leadsOf(name ?? ''));
    this.#note.textContent = cards.hasCode && !ofSource ? whyNoSource() : '';
    this.#cards.replaceChildren(...(name === undefined ? [] : ofTargets), ofSource ?? '');
    this.#switches.replaceChildren(
      ...stages.filter(Boolean).map((each) => this.#switch(each, each === stage, { ...NO_PLACE, stage: each })),
      el('span', { class: 'hint' }, 'Show'),
      ...this.#showParts([
        { key: 'list', title: 'List', atFirst: true, elements: [this.#list] },
        ...ofTargets.map((card, index) => ({ key: `${index}`, title: targets[index].target, atFirst: true, elements: [card] })),
        ...(ofSource ? [{ key: 'source', title: 'Source', atFirst: targets.length <= MOST_TARGETS_BESIDE_SOURCE, elements: [ofSource] }] : []),
        { key: 'statistics', title: 'Statistics', atFirst: false, elements: cards.statistics },
      ], params));
    cards.restore(params);
    [...this.#switches.querySelectorAll('button')].find(({ textContent }) => textContent === focused)?.focus();
    if (hadKeys) this.#focusCode();
    this.element.removeAttribute('aria-busy');
  }

  /** @returns {void} */
  #focusCode() {
    /** @type {HTMLElement | null} */ (this.#cards.querySelector('.card:not([hidden]) .code'))?.focus();
  }
}

/** @type {import('page/views/all.js').View} */
export const shaders = {
  id: 'shaders',
  title: 'Shaders',
  available: () => surveyedPipelineIds.size > 0,
  basis: ofMedians,
  create: async (adapter) => new ShaderView(await waysBack(adapter)),
};
