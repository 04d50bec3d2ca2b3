// Where unsaved text is kept. A draft's key is its kind, user, subject and owner. A tab writes only
// the keys that it owns, so it cannot erase the text of another.

/** @import { Slot } from './storage.js' */
import { namesUnder, slot } from './storage.js';

/** Ends the name of an owner that is gone, whose drafts any tab may take over. */
const CLOSED = ' closed';

const newOwner = () => crypto.getRandomValues(new Uint32Array(2)).join('-');
const THIS_PAGE = newOwner();

/** @param {string[]} names */
const local = (...names) => slot('localStorage', ...names);

/** @type {(from: Slot, to: Slot) => void} */
function move(from, to) {
  const draft = from.read();
  if (draft === null) return;
  // In this order, a full storage needs no room for two copies.
  from.write(null);
  if (!to.write(draft)) from.write(draft);
}

/** Keeps this tab's drafts with it across reloads, and frees them when it closes. */
export function ownDrafts() {
  const ownerInThisTab = slot('sessionStorage', 'owner');
  /** @type {(from: string | null, to: string) => void} */
  const handOver = (from, to) => {
    for (const [kind, user, subject, owner] of namesUnder()) {
      if (owner === from) move(local(kind, user, subject, owner), local(kind, user, subject, to));
    }
    ownerInThisTab.write(to);
  };
  const previous = ownerInThisTab.read();
  // A duplicated tab finds an owner that is still open. So does one that the browser unloaded.
  const isGone =
    previous?.endsWith(CLOSED) || ('wasDiscarded' in document && document.wasDiscarded);
  handOver(isGone ? previous : null, THIS_PAGE);
  addEventListener('pagehide', () => handOver(THIS_PAGE, THIS_PAGE + CLOSED));
  addEventListener('pageshow', () => handOver(THIS_PAGE + CLOSED, THIS_PAGE));
}

/** @type {(kind: string, user: string) => Set<string>} What any tab has a draft of. */
export const draftedSubjects = (kind, user) =>
  new Set(namesUnder(kind, user).map(([subject]) => subject));

/** This tab's draft of one thing, and the way to those of other tabs. */
export class DraftSlot {
  #names;
  #slot;
  /** @type {string | null} What this object last stored or took. */
  #kept = null;

  /** @param {[kind: string, user: string, subject: string]} names */
  constructor(...names) {
    this.#names = names;
    this.#slot = local(...names, THIS_PAGE);
  }

  /** This tab's draft, or else one that a closed tab left. Earlier releases named no owner. */
  take() {
    const left = namesUnder(...this.#names).find(([owner = CLOSED]) => owner.endsWith(CLOSED));
    if (left && this.#slot.read() === null) move(local(...this.#names, ...left), this.#slot);
    return (this.#kept = this.#slot.read());
  }

  others() {
    return namesUnder(...this.#names)
      .filter(([owner]) => owner !== THIS_PAGE)
      .map((owner) => local(...this.#names, ...owner));
  }

  /** @param {Slot} other Its draft replaces this tab's. */
  takeOver(other) {
    const draft = other.read();
    move(other, this.#slot);
    this.#kept = this.#slot.read();
    return draft;
  }

  /** Makes this tab's draft one of the others, since it can no longer be edited. */
  setAside() {
    move(this.#slot, local(...this.#names, newOwner() + CLOSED));
    this.#kept = null;
  }

  /**
   * Writes only a change, so a draft that another tab took over or discarded does not come back.
   * @param {string | null} draft Null if there is nothing to keep.
   * @returns {boolean} False if the browser refused to store it.
   */
  keep(draft) {
    if (draft === this.#kept) return true;
    if (draft !== null && !this.#slot.write(draft)) return false;
    // A save can end after a new sign-in, and by then the slot may hold newer text.
    if (draft === null && this.#slot.read() === this.#kept) this.#slot.write(null);
    this.#kept = draft;
    return true;
  }
}
