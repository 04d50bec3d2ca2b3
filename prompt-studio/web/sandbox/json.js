/** What newer browsers add to JSON, and the type checker does not know yet. */
const { rawJSON, isRawJSON } =
  /** @type {{rawJSON?: (text: string) => object, isRawJSON?: (value: unknown) => boolean}} */ (
    JSON
  );

/**
 * Parses JSON that will be written back. Where the browser can, a number that JavaScript would
 * round or respell keeps its digits.
 * @param {string} text
 */
export function parseExactly(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const revive = (_, value, { source } = {}) =>
    typeof value === 'number' && rawJSON && source && source !== String(value)
      ? rawJSON(source)
      : value;
  return JSON.parse(text, revive);
}

/** @type {(value: unknown) => value is Record<string, unknown>} */
export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isRawJSON?.(value);

/**
 * JSON with sorted keys, so that equal values are equal text.
 * @param {unknown} json
 */
export const canonical = (json) =>
  JSON.stringify(
    json,
    (_, value) =>
      isObject(value)
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value,
    2,
  );

/**
 * Whether a reply is JSON, or the start of a JSON object or list.
 * @param {string} text
 */
export const looksLikeJson = (text) =>
  /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[[{"]|$)|\[\s*[\w.+-]+\s*,|"(?:[^"\\]|\\.)*"\s*$)/.test(text);

/**
 * The values of a stream that holds one on each line. A last line without its end was cut short,
 * and is dropped.
 * @param {ReadableStream<Uint8Array>} stream
 */
export async function* jsonLines(stream) {
  const [reader, decoder] = [stream.getReader(), new TextDecoder()];
  let rest = '';
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = decoder.decode(chunk.value, { stream: true }).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) if (line.trim()) yield JSON.parse(line);
  }
}
