export const PROMPTS = '#/prompts/';
export const SANDBOX = '#/sandbox/';

/** @param {string} type */
export const linkTo = (type) => PROMPTS + encodeURIComponent(type);

/** @param {string} name */
export const linkToSet = (name) => SANDBOX + encodeURIComponent(name);

export const inSandbox = () => `${location.hash}/`.startsWith(SANDBOX);

/** The prompt that the address names, if any. */
export const routedType = () => nameAfter(PROMPTS);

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
