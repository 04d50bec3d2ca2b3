/** @import { Draft } from './draft.js' */
/** @import { Published } from './types.js' */
import { button, h } from './dom.js';
import { LAYERS } from './standing.js';
import { capitalized } from './text.js';
import { timeView } from './time.js';

const STEPS = [5, 10, 25, 50, 75];

/**
 * What a shared prompt's users get now, with the controls of each rollout.
 * @param {Draft} draft
 * @param {(revision: number, percent: number) => unknown} setShare
 */
export function rollout({ detail, target }, setShare) {
  const { published = [], fallback, type } = detail;
  const [plain, variant] = type.split('@');
  // A revision's percentage includes the users of the newer ones that come before it.
  const shares = published.map(({ percent }, at) => percent - (published[at - 1]?.percent ?? 0));
  const rest = 100 - (published.at(-1)?.percent ?? 0);
  return h(
    'section',
    { class: 'card rollout', 'aria-label': 'What is live', tabindex: -1 },
    h('h2', {}, `Live for ${target.users}`),
    h(
      'ul',
      {},
      published.map((one, at) =>
        line(shares[at], `Revision ${one.revision}`, about(one), controls(one, setShare)),
      ),
      rest > 0 &&
        line(
          rest,
          capitalized(LAYERS[fallback.layer]),
          Boolean(variant) && h('span', { class: 'hint' }, `or ${plain}, where that is published`),
        ),
    ),
  );
}

/**
 * @param {number} share
 * @param {string} name
 * @param {(HTMLElement | false)[]} rest
 */
const line = (share, name, ...rest) =>
  h(
    'li',
    {},
    h('progress', { max: 100, value: share, 'aria-hidden': 'true' }),
    h('strong', { class: 'share' }, `${share}%`),
    h('span', {}, name),
    rest,
  );

/** @param {Published} published */
function about({ status, author, published_at }) {
  const isSkipped = status === 'broken' || status === 'locked';
  return h(
    'span',
    { class: 'hint' },
    ' since ',
    timeView(new Date(published_at)),
    `, by ${author} `,
    status !== 'custom' && h('span', { class: `badge ${status}` }, status),
    isSkipped && ' Runs skip it.',
  );
}

/**
 * @param {Published} published
 * @param {(revision: number, percent: number) => unknown} setShare
 */
function controls({ revision, percent }, setShare) {
  const small = { class: 'button small' };
  const raise = (/** @type {number} */ to) =>
    button(`Raise to ${to}%`, () => setShare(revision, to), small);
  return (
    percent < 100 &&
    h(
      'div',
      { class: 'actions' },
      STEPS.filter((step) => step > percent).slice(0, 2).map(raise),
      button('Finish', () => setShare(revision, 100), { ...small, title: 'Publish it to 100%' }),
      button('Undo', () => setShare(revision, 0), { ...small, title: 'Take it from all users' }),
    )
  );
}
