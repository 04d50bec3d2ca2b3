/**
 * Web storage that does not throw: a browser may block it, and it can be full. Keys include the
 * page's path, because several studios can share an origin.
 * @param {'localStorage' | 'sessionStorage'} area
 * @param {string[]} names
 */
export function slot(area, ...names) {
  const key = JSON.stringify(['prompt-studio', location.pathname, ...names]);
  return {
    read() {
      try {
        return window[area].getItem(key);
      } catch {
        return null;
      }
    },
    /**
     * @param {string | null} value Null removes it.
     * @returns {boolean} Whether it was stored.
     */
    write(value) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, value);
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** Where a draft is kept. Tabs share it, so each clears only what it put or found there. */
export class DraftSlot {
  #slot;
  /** @type {string | null} */
  #own = null;

  /** @param {string[]} names */
  constructor(...names) {
    this.#slot = slot('localStorage', ...names);
  }

  take() {
    return (this.#own = this.#slot.read());
  }

  /**
   * @param {string | null} draft Null if there is nothing to keep.
   * @returns {boolean} False if the browser refused to store it.
   */
  keep(draft) {
    if (draft !== null && !this.#slot.write(draft)) return false;
    if (draft === null && this.#own !== null && this.#slot.read() === this.#own) {
      this.#slot.write(null);
    }
    this.#own = draft;
    return true;
  }
}
