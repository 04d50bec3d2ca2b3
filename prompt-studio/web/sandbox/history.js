/** @import { SetDraft } from './draft.js' */
/** @import { Commit } from './types.js' */
import { ApiError } from '../api.js';
import { button, empty, fill, h } from '../dom.js';
import { Latest } from '../latest.js';
import { notice } from '../notices.js';
import { fromUnix, timeView } from '../time.js';
import * as api from './api.js';
import { setDiff } from './set-diff.js';
import { fieldsOf } from './set.js';

const PAGE = 20;

/** The commits of a set, newest first. */
export class SetHistory {
  #draft;
  #restore;
  #requests = new Latest();
  element = h('div', { class: 'history' });

  /**
   * @param {SetDraft} draft
   * @param {(id: string) => unknown} restore
   */
  constructor(draft, restore) {
    this.#draft = draft;
    this.#restore = restore;
  }

  load() {
    this.#requests.run((signal) => api.history(this.#draft.name, signal), {
      done: ({ history }) => this.#show(history, PAGE),
      failed: ({ code, reason }) => {
        if (code === 'not_found') return this.#show([], PAGE);
        const retry = button('Try again', () => this.load());
        fill(this.element, notice('error', 'Not loaded.', reason, retry));
      },
    });
  }

  stop() {
    this.#requests.cancel();
  }

  /**
   * @param {Commit[]} commits
   * @param {number} count
   */
  #show(commits, count) {
    const showOlder = () => {
      this.#show(commits, count + PAGE);
      this.element.querySelectorAll('summary')[count]?.focus();
    };
    fill(
      this.element,
      commits.length === 0 && empty('Nothing is committed under this name.'),
      commits.slice(0, count).map((commit, at) => this.#entry(commit, commits[at + 1], at === 0)),
      commits.length > count && button('Show older', showOlder),
    );
  }

  /**
   * @param {Commit} commit
   * @param {Commit | undefined} previous
   * @param {boolean} newest
   */
  #entry(commit, previous, newest) {
    const { id, message, at, deleted } = commit;
    const short = id.slice(0, 7);
    const changes = h('div');
    const details = h(
      'details',
      {},
      h(
        'summary',
        {},
        h('strong', {}, message.split('\n')[0]),
        h('small', {}, h('code', {}, short), ' · ', timeView(fromUnix(at))),
      ),
      changes,
    );
    details.addEventListener('toggle', async () => {
      if (!details.open) return;
      const failed = (/** @type {unknown} */ error) =>
        notice('error', 'Not loaded.', ApiError.from(error).reason);
      fill(changes, await this.#changes(commit, previous).catch(failed));
    });
    const attributes = { class: 'button small', 'aria-label': `Restore ${short}` };
    const current = newest && this.#draft.stored !== null;
    const canRestore = !current && !deleted && !this.#draft.readOnly;
    return h(
      'div',
      { class: 'card revision' },
      details,
      current && h('span', { class: 'badge custom' }, 'latest'),
      canRestore && button('Restore', () => this.#restore(id), attributes),
    );
  }

  /**
   * What a commit changed.
   * @param {Commit} commit
   * @param {Commit | undefined} previous
   */
  async #changes(commit, previous) {
    const [before, after] = await Promise.all(
      [previous, commit].map(async (one) =>
        fieldsOf(one && !one.deleted ? await api.version(this.#draft.name, one.id) : {}),
      ),
    );
    return setDiff({ label: 'Before', fields: before }, { label: 'After', fields: after });
  }
}
