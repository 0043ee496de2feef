// The stretch of time that is in sight, and how it maps to pixels.

/** The width of the tracks' titles. */
export const GUTTER = 168;
const SHORTEST_NS = 20;

export class Viewport {
  fromNs = 0;
  /** Of the canvas, with the gutter. */
  width = 1000;

  /** @param {number} endNs */
  constructor(endNs) {
    this.endNs = Math.max(endNs, SHORTEST_NS);
    this.lengthNs = this.endNs;
  }

  /** @returns {number} */
  get toNs() {
    return this.fromNs + this.lengthNs;
  }

  /** @returns {number} */
  get nsPerPixel() {
    return this.lengthNs / Math.max(1, this.width - GUTTER);
  }

  /**
   * @param {number} timeNs
   * @returns {number}
   */
  xOf(timeNs) {
    return GUTTER + (timeNs - this.fromNs) / this.nsPerPixel;
  }

  /**
   * @param {number} x
   * @returns {number}
   */
  timeAt(x) {
    return this.fromNs + (x - GUTTER) * this.nsPerPixel;
  }

  /**
   * @param {number} fromNs
   * @param {number} lengthNs
   * @returns {void}
   */
  set(fromNs, lengthNs = this.lengthNs) {
    this.lengthNs = Math.max(SHORTEST_NS, Math.min(this.endNs, lengthNs));
    this.fromNs = Math.max(0, Math.min(this.endNs - this.lengthNs, fromNs));
  }

  /**
   * @param {number} factor Below 1 it zooms in.
   * @param {number} anchorNs The moment that stays where it is.
   * @returns {void}
   */
  zoom(factor, anchorNs) {
    const lengthNs = Math.max(SHORTEST_NS, Math.min(this.endNs, this.lengthNs * factor));
    this.set(anchorNs - (anchorNs - this.fromNs) * lengthNs / this.lengthNs, lengthNs);
  }

  /**
   * Fits a stretch, with `margin` times its length on either side.
   * @param {number} fromNs
   * @param {number} toNs
   * @param {number} margin
   * @returns {void}
   */
  fit(fromNs, toNs, margin) {
    const lengthNs = Math.max(SHORTEST_NS, (toNs - fromNs) * (1 + 2 * margin));
    this.set((fromNs + toNs - lengthNs) / 2, lengthNs);
  }
}
