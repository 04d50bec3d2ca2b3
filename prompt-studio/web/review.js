/** @import { Draft } from './draft.js' */
import * as api from './api.js';
import { show } from './dialog.js';
import { diffView } from './diff-view.js';
import { button, empty, fill, h } from './dom.js';
import { Latest } from './latest.js';
import { notice } from './notices.js';
import { previewData } from './preview.js';
import { LAYERS } from './standing.js';

/**
 * Shows what publishing the saved draft would change, and asks for its share of the users.
 * @param {Draft} draft
 * @returns {Promise<number | null>} The percentage, or null if the user cancelled.
 */
export async function review(draft) {
  const { detail, target, revision, saved } = draft;
  const finished = detail.published?.find(
    ({ percent, status }) => percent === 100 && status !== 'broken',
  );
  const now = finished?.prompt ?? detail.fallback.prompt;
  const others = finished ? `revision ${finished.revision}` : LAYERS[detail.fallback.layer];
  /** @type {(before: string, after: string) => HTMLElement} */
  const compare = (before, after) =>
    diffView({ label: 'Live', text: before }, { label: `Revision ${revision}`, text: after });

  const [requests, rendered, data] = [new Latest(), h('div'), previewData(draft)];
  /** @type {(text: string, signal: AbortSignal) => Promise<string>} */
  const output = async (text, signal) => {
    const { messages } = await api.preview(detail.type, text, data, null, signal, target);
    const lines = messages.map(
      ({ role, content, cache }) => `[${role}${cache ? ', cache point' : ''}]\n${content}`,
    );
    return lines.join('\n');
  };
  requests.run((signal) => Promise.all([output(now, signal), output(saved, signal)]), {
    done: ([before, after]) => fill(rendered, compare(before, after)),
    failed: ({ reason }) => fill(rendered, empty(`No preview: ${reason}`)),
  });

  const hides = detail.variants_below;
  const percent = h('input', { type: 'number', min: 1, max: 100, value: 10, required: true });
  const submit = h('button', { class: 'button primary' });
  const running = h('div');
  const nameShare = () => {
    submit.textContent = `Publish to ${percent.value || '…'}%`;
    const others = detail.published?.filter((one) => one.percent < 100) ?? [];
    fill(
      running,
      others.map((one) =>
        notice(
          'warning',
          `Revision ${one.revision} is rolled out to ${one.percent}%.`,
          one.percent <= percent.valueAsNumber
            ? 'This ends that rollout, and Undo does not bring it back.'
            : 'This takes its first users from it.',
        ),
      ),
    );
  };
  percent.addEventListener('input', nameShare);
  nameShare();
  const text = `For ${target.users}, compared with ${others}. Users outside the share keep what they have.`;
  const agreed = await show(`Publish revision ${revision} of ${detail.type}`, text, (close) => {
    const form = h(
      'form',
      { class: 'review' },
      draft.behind && notice('warning', 'Outdated.', 'The draft has not merged the latest change.'),
      running,
      hides.length > 0 &&
        notice(
          'warning',
          'It also replaces variants.',
          `Publish ${hides.map((name) => `\`${name}\``).join(', ')} too, or their runs get this text.`,
        ),
      h(
        'div',
        { class: 'changes', tabindex: 0 },
        h('section', {}, h('h3', {}, 'Template'), compare(now, saved)),
        h('section', {}, h('h3', {}, `Output, on ${data ? 'your' : 'sample'} data`), rendered),
      ),
      h(
        'div',
        { class: 'actions' },
        h('label', {}, 'Share of users', percent, '%'),
        button('Cancel', () => close(false)),
        submit,
      ),
    );
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      close(true);
    });
    return form;
  });
  requests.cancel();
  return agreed ? percent.valueAsNumber : null;
}
