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

  /**
   * @param {Commit[]} [newer] Those that are fetched already.
   * @param {number} [count] How many to show.
   */
  load(newer = [], count = PAGE) {
    this.#requests.run((signal) => api.history(this.#draft.name, newer.at(-1)?.id, signal), {
      done: ({ history }) => this.#show([...newer, ...history], count),
      failed: ({ reason }) => {
        const retry = button('Try again', () => this.load(newer, count));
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
    // The last one on show needs the one before it, to tell what it changed.
    const showOlder = () =>
      commits.length > count + PAGE
        ? this.#show(commits, count + PAGE)
        : this.load(commits, count + PAGE);
    fill(
      this.element,
      commits.length === 0 && empty('Nothing is committed under this name.'),
      commits.slice(0, count).map((commit, at) => this.#entry(commit, commits[at + 1], at === 0)),
      commits.length > count && button('Show older', showOlder),
    );
    if (count > PAGE) this.element.querySelectorAll('summary')[count - PAGE]?.focus();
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
    /** @param {Commit | undefined} one */
    const read = async (one) =>
      fieldsOf(one && !one.deleted ? await api.version(this.#draft.name, one.id) : {});
    // A file that was found damaged is committed too. The version after it is shown whole.
    const readPrevious = read(previous).catch((error) =>
      ApiError.from(error).code === 'damaged' ? fieldsOf({}) : Promise.reject(error),
    );
    const [before, after] = await Promise.all([readPrevious, read(commit)]);
    return setDiff({ label: 'Before', fields: before }, { label: 'After', fields: after });
  }
}
