const PREFIX = '#/prompts/';

/** @param {string} type */
export const linkTo = (type) => PREFIX + encodeURIComponent(type);

/** The prompt that the address names, if any. */
export function routedType() {
  if (!location.hash.startsWith(PREFIX)) return null;
  const type = location.hash.slice(PREFIX.length);
  try {
    return decodeURIComponent(type) || null;
  } catch {
    return type;
  }
}
