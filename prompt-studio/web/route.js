import { OWN } from './targets.js';

export const SANDBOX = '#/sandbox/';

/** @param {string} type */
export const linkTo = (type, target = OWN) => target.route + encodeURIComponent(type);

/** @param {string} name */
export const linkToSet = (name) => SANDBOX + encodeURIComponent(name);

/** @param {string} route */
export const isUnder = (route) => `${location.hash}/`.startsWith(route);

/** The prompt that the address names, if any. */
export const routedType = (target = OWN) => nameAfter(target.route);

/** The prompt set that the address names, if any. */
export const routedSet = () => nameAfter(SANDBOX);

/** @param {string} prefix */
function nameAfter(prefix) {
  if (!location.hash.startsWith(prefix)) return null;
  const name = location.hash.slice(prefix.length);
  try {
    return decodeURIComponent(name) || null;
  } catch {
    return name;
  }
}
