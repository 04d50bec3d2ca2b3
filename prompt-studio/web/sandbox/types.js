// The shapes of the sandbox's API. Only the type checker reads this file.

/** @import { Diagnostic } from '../types.js' */

/** @typedef {Record<string, unknown>} Options */
/** @typedef {{system_prompt: string, user_prompt: string}} Prompts */

/**
 * @typedef {Prompts & {
 *   model: string,
 *   test_script: string,
 *   test_data: string,
 *   catalog_prompt: string | null,
 *   tools: Record<string, Options>,
 * }} Fields What the page edits of a set.
 */

/** @typedef {Partial<Fields> & Record<string, unknown>} PromptSet With any unknown keys. */
/** @typedef {{set: PromptSet, etag: string}} Stored */
/** @typedef {{file: string, message: string}} Damage */
/** @typedef {{id: string, message: string, at: number, deleted: boolean}} Commit */

/**
 * @typedef {object} Listing
 * @property {{name: string, model: string, updated_at: number, catalog_prompt?: string}[]} promptsets
 * @property {Damage[]} damaged
 * @property {string[]} deleted
 */

/** @typedef {{name: string, description: string, parameters: unknown, enabled: boolean, options: Options}} Tool */
/** @typedef {{connected: boolean, tools: Tool[], retention: string}} Setup */
/** @typedef {{prompt_tokens: number, completion_tokens: number}} Usage */
/** @typedef {{name: string, arguments: string, options?: Options}} ToolCall */
/** @typedef {{role: string, content: string, tool_calls?: ToolCall[], turn?: Turn}} Said */
/** @typedef {'set' | 'default'} Variant */
/** @typedef {{name: string, options: Options}} OfferedTool */
/** @typedef {{id: string, model: string, title: string, updated_at: number, variant?: Variant}} SessionSummary */

/**
 * @typedef {object} Figures
 * @property {number | null} [elapsed_ms]
 * @property {number | null} [first_token_ms]
 * @property {string | null} [finish_reason]
 * @property {boolean} [cut_off]
 * @property {Usage | null} [usage]
 */

/** @typedef {'done' | 'stopped' | 'failed'} Outcome */
/** @typedef {{type: 'retry' | 'rejected', attempt?: number, diagnostics: Diagnostic[]}} Refusal */
/** @typedef {Refusal | {type: 'edit'} | {type: 'unparsed', problems: string[]}} Verdict */
/** @typedef {Figures & {model: string, outcome: Outcome, error?: string, verdicts?: Verdict[]}} Turn */
/** @typedef {SessionSummary & Turn & {messages: Said[], tools?: OfferedTool[]}} Session */

/**
 * @typedef {{type: 'start', session: string, model: string, messages: Said[], tools: string[]}
 *   | {type: 'delta' | 'reasoning', text: string}
 *   | {type: 'tool_call'} & ToolCall
 *   | {type: 'waiting', seconds: number, message: string}
 *   | {type: 'retry', attempt: number, template: string, diagnostics: Diagnostic[]}
 *   | {type: 'edit'} & Prompts
 *   | {type: 'rejected', diagnostics: Diagnostic[]} & Prompts
 *   | {type: 'done'} & Figures
 *   | {type: 'parsed', json: string, repairs: string[]}
 *   | {type: 'unparsed', problems: string[]}
 *   | {type: 'error', code: string, message: string}} StreamEvent
 */

export {};
