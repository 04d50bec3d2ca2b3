/** @typedef {ReturnType<typeof slot>} Slot */

/** @param {string[]} names Keys include the page's path, because studios can share an origin. */
const keyOf = (names) => JSON.stringify(['prompt-studio', location.pathname, ...names]);

/**
 * Web storage that does not throw: a browser may block it, and it can be full.
 * @param {'localStorage' | 'sessionStorage'} area
 * @param {string[]} names
 */
export function slot(area, ...names) {
  const key = keyOf(names);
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

/**
 * The slots in localStorage whose names begin with these.
 * @param {string[]} names
 * @returns {string[][]} The rest of each one's names.
 */
export function namesUnder(...names) {
  const start = keyOf(names).slice(0, -1);
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
    return keys.sort().map((key) => JSON.parse(key).slice(2 + names.length));
  } catch {
    return [];
  }
}
