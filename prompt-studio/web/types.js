// The shapes of the REST API. Only the type checker reads this file.

/** @typedef {'angle' | 'go' | 'jinja'} Syntax */
/** @typedef {'default' | 'custom' | 'outdated' | 'broken' | 'locked' | 'removed'} Status The last is the page's own. */
/** @typedef {{id: string, can_view: boolean, can_edit: boolean, sandbox: boolean}} User */
/** @typedef {{path: string, variant: string}} Condition The variant that an enum must be. */
/** @typedef {{path: string, message: string, help: string | null}} Mistake */
/** @typedef {{role: string, content: string, cache: boolean}} Message */
/** @typedef {{tokenizer: string, messages: number[], cuts: {summary: string}[]}} Tokens */

/**
 * @typedef {object} Field
 * @property {string} path Fields of different variants can share one.
 * @property {string} type
 * @property {string} description
 * @property {boolean} required
 * @property {boolean} always_required
 * @property {boolean} volatile
 * @property {number | null} shrink_order
 * @property {Condition[]} conditions Outermost first.
 */

/**
 * @typedef {object} Diagnostic
 * @property {string} kind
 * @property {'error' | 'warning'} severity
 * @property {number} line From 1.
 * @property {number} column From 1, in Unicode scalar values.
 * @property {number} length In Unicode scalar values; 0 stands for the whole template.
 * @property {string | null} partial The partial that the position is in.
 * @property {string} message
 * @property {string | null} help
 */

/**
 * @typedef {object} Summary
 * @property {string} type
 * @property {string | null} group
 * @property {string} description
 * @property {Syntax} syntax
 * @property {Status} status
 * @property {'default' | 'embedded' | 'folder' | 'environment' | 'user'} layer
 * @property {string} prompt
 * @property {number | null} revision
 * @property {string | null} updated_at
 */

/**
 * @typedef {Summary & {
 *   default: string,
 *   fields: Field[],
 *   functions: {name: string, signature: string, description: string}[],
 *   partials: {name: string, body: string}[],
 *   sample_data: object,
 *   diagnostics: Diagnostic[],
 *   merge: {prompt: string, has_conflicts: boolean, edited_from: string} | null,
 * }} Detail
 */

/**
 * @typedef {object} Revision
 * @property {number} revision
 * @property {string} author
 * @property {string} created_at
 * @property {string | null} prompt Null for a reset.
 * @property {number | null} restored_from
 */

/** @typedef {{type: string, prompt: string, revision: number}} Orphan An override whose prompt is gone. */
/** @typedef {{prompts: Summary[], orphans: Orphan[]}} Contents */
/** @typedef {Pick<Summary, 'type' | 'group' | 'description' | 'status'>} Entry What the list shows. */
/** @typedef {{prompt: string, edited_from?: string, had_conflicts?: boolean}} Template */

/** @typedef {{kind: 'same' | 'removed' | 'added', lines: string[]}} Run Lines of a diff. */

/** @typedef {{tag: keyof HTMLElementTagNameMap, children: Tree[], attributes?: Record<string, string>}} Branch */
/** @typedef {string | Branch} Tree */

export {};
