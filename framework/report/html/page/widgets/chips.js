// A choice among the lists or the counters of a view.

import { el, leavingFocus } from 'page/dom.js';
import { amendedLink } from 'page/links.js';

/**
 * @param {import('page/links.js').Params} changes To the address as it is when the chip is followed.
 * @param {boolean} isCurrent
 * @param {import('page/dom.js').Child[]} children
 * @returns {HTMLElement}
 */
export function chip(changes, isCurrent, ...children) {
  const target = () => amendedLink({ row: '', top: '', ...changes });
  const element = el('a', { href: target(), 'aria-current': isCurrent ? 'true' : undefined }, ...children);
  element.addEventListener('click', () => element.setAttribute('href', target()));
  return leavingFocus(element);
}
