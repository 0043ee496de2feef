// Building elements. Strings only ever become text nodes, so users' text cannot become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | undefined>} attributes Those undefined are left out.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @param {string} text
 * @param {string} title
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
export function button(text, title, action) {
  const element = el('button', { type: 'button', title }, text);
  element.addEventListener('click', action);
  return leavingFocus(element);
}

/**
 * @template {HTMLElement} Control
 * @param {Control} control
 * @returns {Control} The same, but a click on it leaves the focus, and so the keys, where they are.
 */
export function leavingFocus(control) {
  control.addEventListener('mousedown', (event) => event.button || event.preventDefault());
  return control;
}

/**
 * @param {string} title
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
export function card(title, ...children) {
  return el('section', { class: 'card' }, el('h2', {}, title), ...children);
}

/**
 * @param {[string, Child][]} entries Those with no value are left out.
 * @returns {HTMLDListElement}
 */
export function definitions(entries) {
  return el('dl', {}, ...entries.filter(([, value]) => value).map(
    ([name, value]) => el('div', {}, el('dt', {}, name), el('dd', {}, value))));
}

/**
 * Runs the action that `keys` has for a key, unless the key is meant for the browser or a text box.
 * @param {HTMLElement} target
 * @param {Record<string, () => void>} keys
 * @returns {void}
 */
export function onKeys(target, keys) {
  target.addEventListener('keydown', (event) => {
    const typing = event.target instanceof Element && event.target.matches('[type=search], select');
    const pressing = event.key === 'Enter' && event.target !== target;
    if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
