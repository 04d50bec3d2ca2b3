/** @import { Draft } from '../draft.js' */
/** @import { SetDraft } from './draft.js' */
import * as api from '../api.js';
import { diffView } from '../diff-view.js';
import { button, fill, h } from '../dom.js';
import { comparison, notice } from '../notices.js';
import { linkTo } from '../route.js';

/** Makes a set's template the user's override of its catalog prompt. */
export class Promotion {
  #draft;
  #prompt;
  #outcome;
  #busy = false;
  /** The revision that the user has had the chance to see. Only that one is replaced unasked. */
  #seen;
  button = button('Promote', () => this.#promote(this.#seen));

  /**
   * @param {SetDraft} draft
   * @param {Draft} prompt
   * @param {HTMLElement} outcome Where to report.
   */
  constructor(draft, prompt, outcome) {
    this.#draft = draft;
    this.#prompt = prompt;
    this.#outcome = outcome;
    this.#seen = prompt.revision;
  }

  update() {
    const { saved, detail } = this.#prompt;
    const inUse =
      saved === this.#draft.fields.system_prompt && ['default', 'custom'].includes(detail.status);
    this.button.ariaDisabled = String(this.#busy || inUse);
    this.button.title = inUse
      ? `Your runs of ${detail.type} use this template already`
      : `Use this template for your runs of ${detail.type}`;
  }

  /** @param {number} base */
  async #promote(base) {
    const { type } = this.#prompt.detail;
    const { system_prompt, user_prompt } = this.#draft.fields;
    // If this fails, the catalog's screen reads the prompt again when it is opened.
    const reread = () => this.#prompt.refresh().catch(() => {});
    if (this.#outcome.contains(document.activeElement)) this.button.focus();
    this.#busy = true;
    this.update();
    fill(this.#outcome);
    try {
      const { revision } = await api.save(type, system_prompt, base);
      this.#seen = revision ?? 0;
      await reread();
      const wrapper = user_prompt.trim() ? ' The user wrapper is not part of it.' : '';
      const text = `Your runs of \`${type}\` now use this template, as revision ${revision}.${wrapper}`;
      const link = h('a', { href: linkTo(type) }, 'See it in the catalog');
      fill(this.#outcome, notice('success', 'Promoted.', text, link));
    } catch (thrown) {
      const { code, reason } = api.ApiError.from(thrown);
      if (code === 'conflict') await reread();
      const failure = notice('error', 'Not promoted.', reason);
      fill(this.#outcome, code === 'conflict' ? this.#overtaken() : failure);
    } finally {
      this.#busy = false;
      this.update();
    }
  }

  #overtaken() {
    const { revision, saved, detail } = this.#prompt;
    const mine = () => ({ label: 'This set', text: this.#draft.fields.system_prompt });
    return notice(
      'error',
      'Not promoted.',
      `Your version of \`${detail.type}\` was changed elsewhere after you opened this set.`,
      button('Promote anyway', () => this.#promote(revision)),
      comparison(() => diffView({ label: 'In the catalog', text: saved }, mine())),
    );
  }
}
