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
