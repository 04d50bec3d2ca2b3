/** @import { Draft } from '../draft.js' */
/** @import { SetDraft } from './draft.js' */
import * as api from '../api.js';
import { diffView } from '../diff-view.js';
import { button, fill, h } from '../dom.js';
import { isSaveOf } from '../draft.js';
import { comparison, failure, notice } from '../notices.js';
import { linkTo } from '../route.js';
import { Writer } from '../writer.js';
import { lineageOf, rememberLineage } from './lineage.js';

/** Makes a set's template the user's override of its catalog prompt. */
export class Promotion {
  #draft;
  #prompt;
  #outcome;
  #busy = false;
  /** Only the override that the set descends from is replaced unasked. */
  #lineage;
  #writer = new Writer(
    () => api.get(this.#prompt.detail.type),
    ({ revision }, isOwn) => isOwn && (this.#base = revision ?? 0),
  );
  /** The revision that the promotion under way replaces. */
  #base = 0;
  button = button('Promote', () =>
    this.#promote(this.#prompt.revision && (this.#lineage?.revision ?? 0)),
  );

  /**
   * @param {SetDraft} draft
   * @param {Draft} prompt
   * @param {HTMLElement} outcome Where to report.
   */
  constructor(draft, prompt, outcome) {
    this.#draft = draft;
    this.#prompt = prompt;
    this.#outcome = outcome;
    this.#lineage = lineageOf(prompt, draft.name);
  }

  update() {
    const { saved, detail } = this.#prompt;
    const inUse = saved === this.#draft.fields.system_prompt && detail.status !== 'broken';
    this.button.ariaDisabled = String(this.#busy || inUse);
    this.button.title = inUse
      ? `Your runs of ${detail.type} use this template already`
      : `Use this template for your runs of ${detail.type}`;
  }

  /**
   * @param {number} base The revision to replace.
   * @param {string} [origin] The default that the template is to count as edited from.
   */
  async #promote(base, origin = this.#lineage?.origin ?? this.#prompt.savedOrigin) {
    const { type } = this.#prompt.detail;
    const { system_prompt, user_prompt } = this.#draft.fields;
    // If this fails, the catalog's screen reads the prompt again when it is opened.
    const reread = () => this.#prompt.refresh().catch(() => {});
    if (this.#outcome.contains(document.activeElement)) this.button.focus();
    this.#base = base;
    this.#busy = true;
    this.update();
    fill(this.#outcome);
    try {
      const send = () => api.save(type, { prompt: system_prompt, edited_from: origin }, this.#base);
      const { revision } = await this.#writer.write(send, isSaveOf(system_prompt, base));
      // The promotion supersedes the unsaved text that the set was made from.
      if (this.#prompt.text === this.#lineage?.draft) this.#prompt.edit(this.#prompt.saved);
      this.#lineage = { revision: revision ?? 0, origin };
      rememberLineage(this.#prompt, this.#draft.name, this.#lineage);
      await reread();
      const wrapper = user_prompt.trim() ? ' The user wrapper is not part of it.' : '';
      const text = `Your runs of \`${type}\` now use this template, as revision ${revision}.${wrapper}`;
      const link = h('a', { href: linkTo(type) }, 'See it in the catalog');
      fill(this.#outcome, notice('success', 'Promoted.', text, link));
    } catch (thrown) {
      const isConflict = api.ApiError.from(thrown).code === 'conflict';
      if (isConflict) await reread();
      fill(this.#outcome, isConflict ? this.#objection(origin) : failure('Not promoted', thrown));
    } finally {
      this.#busy = false;
      this.update();
    }
  }

  /** @param {string} origin */
  #objection(origin) {
    const { revision, saved, detail } = this.#prompt;
    const isOvertaken = revision !== this.#base;
    const text = isOvertaken
      ? `It would replace a version of \`${detail.type}\` that this set was not made from.`
      : `The default of \`${detail.type}\` has changed since this set was made from it.`;
    const theirs = isOvertaken
      ? { label: 'In the catalog', text: saved }
      : { label: 'The new default', text: detail.base };
    const mine = () => ({ label: 'This set', text: this.#draft.fields.system_prompt });
    return notice(
      'error',
      'Not promoted.',
      text,
      button('Promote anyway', () =>
        this.#promote(revision, isOvertaken ? origin : detail.base),
      ),
      comparison(() => diffView(theirs, mine())),
    );
  }
}
