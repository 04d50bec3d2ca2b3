// The shapes of the REST API. Only the type checker reads this file.

/** @typedef {'angle' | 'go' | 'jinja'} Syntax */
/** @typedef {'default' | 'custom' | 'outdated' | 'broken' | 'locked' | 'removed'} Status The last is the page's own. */
/** @typedef {{id: string, can_view: boolean, can_edit: boolean, team: string | null, can_publish: boolean, can_publish_team: boolean, sandbox: boolean}} User */
/** @typedef {'default' | 'embedded' | 'custom' | 'folder' | 'environment' | 'everyone' | 'team' | 'user'} Layer */
/** @typedef {{percent: number, author: string, published_at: string}} Publication */
/** @typedef {Publication & {revision: number, prompt: string, status: Status}} Published */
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
 * @property {Layer} layer
 * @property {string} prompt
 * @property {number | null} revision
 * @property {string | null} updated_at
 * @property {Published[]} [published] Only of a shared override; from the least percentage.
 */

/**
 * @typedef {Summary & {
 *   default: string,
 *   base: string,
 *   fallback: {layer: Layer, prompt: string},
 *   hidden_by: Layer | null,
 *   variants_below: string[],
 *   fields: Field[],
 *   functions: {name: string, signature: string, description: string}[],
 *   partials: {name: string, body: string}[],
 *   sample_data: object,
 *   diagnostics: Diagnostic[],
 *   merge: {prompt: string, has_conflicts: boolean, edited_from: string, was_published: boolean} | null,
 * }} Detail
 */

/**
 * @typedef {object} Revision
 * @property {number} revision
 * @property {string} author
 * @property {string} created_at
 * @property {string | null} prompt Null for a reset.
 * @property {number | null} restored_from
 * @property {Publication[]} [publications]
 */

/**
 * @typedef {object} Target Whose overrides are edited. It is the page's own.
 * @property {string} label
 * @property {string | null} users Whom it publishes to, in words; null for the user's own.
 * @property {string} route
 * @property {string} path What its API paths begin with.
 * @property {string} drafts The kind under which its unsaved text is kept.
 */

/** @typedef {{type: string, prompt: string, revision: number}} Orphan An override whose prompt is gone. */
/** @typedef {{prompts: Summary[], orphans: Orphan[]}} Contents */
/** @typedef {Pick<Summary, 'type' | 'group' | 'description' | 'status'> & Partial<Summary>} Entry What the list shows. */
/** @typedef {{prompt: string, edited_from?: string, had_conflicts?: boolean}} Template */

/** @typedef {{kind: 'same' | 'removed' | 'added', lines: string[]}} Run Lines of a diff. */

/** @typedef {{tag: keyof HTMLElementTagNameMap, children: Tree[], attributes?: Record<string, string>}} Branch */
/** @typedef {string | Branch} Tree */

/** @typedef {'complete' | 'describe' | 'fix' | {insert: Pick<Field, 'path' | 'conditions'>}} Question */
/** @typedef {{label: string, detail: string, documentation: string, edits: import('./editor.js').Edit[]}} Choice */

export {};
