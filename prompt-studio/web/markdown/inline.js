// Markdown within a paragraph. One pass with a bounded stack, so any text takes linear time.

/** @typedef {{tag: keyof HTMLElementTagNameMap, children: Tree[], attributes?: Record<string, string | number>}} Branch */
/** @typedef {string | Branch} Tree */
/** @typedef {{mark: string, children: Tree[]}} Opening A `[`, or a run of `*`, `_` or `~`. */

const MOST_OPEN = 12;
const TOKEN =
  /\\[!-/:-@[-`{-~\n]|`+|\*+|_+|~+|!?\[|\]|<(?:https?:\/\/|mailto:)[^\s<>]+>|\bhttps?:\/\/[^\s<>[\]`*]+/g;
const TARGET = /\(<?((?:[^\s()<>]|\([^\s()]{0,200}\)){0,2000})>?(?: +"[^"\n]{0,200}")?\)/y;

/**
 * The address, if following it only opens a page or a mail program.
 * @param {string} address
 */
function safe(address) {
  try {
    const { protocol, href } = new URL(address);
    return ['http:', 'https:', 'mailto:'].includes(protocol) ? href : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} href
 * @param {Tree[]} children
 * @returns {Branch}
 */
const link = (href, children) => ({
  tag: 'a',
  attributes: { href, title: href, target: '_blank', rel: 'noopener noreferrer' },
  children,
});

/** @type {(tree: Tree) => Tree[]} */
const unlinked = (tree) => (typeof tree !== 'string' && tree.tag === 'a' ? tree.children : [tree]);

/**
 * Drops what ends the sentence around a bare address.
 * @param {string} address
 */
function withoutPunctuation(address) {
  const trailing = address.includes('(') ? `.,;:!?'"_~` : `.,;:!?'"_~)`;
  let end = address.length;
  while (trailing.includes(address[end - 1])) end--;
  return address.slice(0, end);
}

class Parser {
  #text;
  #tokens = new RegExp(TOKEN);
  /** @type {Opening[]} */
  #open = [{ mark: '', children: [] }];
  /** @type {Set<string>} Runs of backticks that nothing further on closes. */
  #unclosed = new Set();

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  parse() {
    let done = 0;
    for (let match; (match = this.#tokens.exec(this.#text)); done = this.#tokens.lastIndex) {
      const [token] = match;
      this.#add(this.#text.slice(done, match.index));
      if (token[0] === '\\') this.#add(token[1]);
      else if (token[0] === '`') this.#code(token);
      else if ('*_~'.includes(token[0])) this.#emphasis(token, match.index);
      else if (token.endsWith('[')) this.#begin(token);
      else if (token === ']') this.#link();
      else this.#address(token);
    }
    this.#add(this.#text.slice(done));
    return this.#unwindTo(0).children;
  }

  /** @param {Tree} tree */
  #add(tree) {
    const { children } = this.#open[this.#open.length - 1];
    const last = children.length - 1;
    if (typeof tree === 'string' && typeof children[last] === 'string') children[last] += tree;
    else if (tree) children.push(tree);
  }

  /** @param {string} mark */
  #begin(mark) {
    if (this.#open.length > MOST_OPEN) this.#add(mark);
    else this.#open.push({ mark, children: [] });
  }

  /**
   * Takes an opening off the stack. Those above it were never closed, and become text.
   * @param {number} depth
   */
  #unwindTo(depth) {
    for (const { mark, children } of this.#open.splice(depth + 1)) {
      for (const tree of [mark, ...children]) this.#add(tree);
    }
    return this.#open.splice(depth)[0];
  }

  /** @param {string} run */
  #code(run) {
    const runs = /`+/g;
    runs.lastIndex = this.#tokens.lastIndex;
    for (let match; !this.#unclosed.has(run) && (match = runs.exec(this.#text));) {
      if (match[0] !== run) continue;
      const code = this.#text.slice(this.#tokens.lastIndex, match.index);
      const padded = code.startsWith(' ') && code.endsWith(' ') && code.trim();
      this.#tokens.lastIndex = runs.lastIndex;
      return this.#add({ tag: 'code', children: [padded ? code.slice(1, -1) : code] });
    }
    this.#unclosed.add(run);
    this.#add(run);
  }

  /**
   * @param {string} run
   * @param {number} at
   */
  #emphasis(run, at) {
    if (run[0] === '~' ? run.length !== 2 : run.length > 3) return this.#add(run);
    const [before, after] = [this.#text[at - 1] ?? ' ', this.#text[at + run.length] ?? ' '];
    /** @type {(inner: string, outer: string) => boolean} `snake_case` is not emphasis. */
    const flanks = (inner, outer) =>
      /\S/.test(inner) &&
      !(/[\p{L}\p{N}]/u.test(outer) && (run[0] === '_' || /[!-/:-@[-`{-~]/.test(inner)));
    while (run && flanks(before, after)) {
      const depth = this.#open.findLastIndex(({ mark }) => mark[0] === run[0]);
      if (depth < 0) break;
      const { mark, children } = this.#unwindTo(depth);
      const used = Math.min(mark.length, run.length, 2);
      if (mark.length > used) this.#begin(mark.slice(used));
      this.#add({ tag: run[0] === '~' ? 's' : used === 2 ? 'strong' : 'em', children });
      run = run.slice(used);
    }
    if (run && flanks(after, before)) this.#begin(run);
    else this.#add(run);
  }

  #link() {
    const depth = this.#open.findLastIndex(({ mark }) => mark.endsWith('['));
    if (depth < 0) return this.#add(']');
    const { mark, children } = this.#unwindTo(depth);
    TARGET.lastIndex = this.#tokens.lastIndex;
    const target = TARGET.exec(this.#text);
    const href = target && safe(target[1]);
    if (!href) return [mark, ...children, ']'].forEach((tree) => this.#add(tree));
    this.#tokens.lastIndex = TARGET.lastIndex;
    const label = children.length > 0 ? children.flatMap(unlinked) : [href];
    // Fetching an image would tell its host what the model put in the address.
    this.#add(link(href, mark === '[' ? label : ['Image: ', ...label]));
  }

  /** @param {string} token */
  #address(token) {
    const bare = token[0] !== '<';
    const address = bare ? withoutPunctuation(token) : token.slice(1, -1);
    const href = safe(address);
    if (!href) return this.#add(token);
    if (bare) this.#tokens.lastIndex -= token.length - address.length;
    this.#add(link(href, [address]));
  }
}

/** @param {string} text */
export const inline = (text) => new Parser(text).parse();
