// The messages of a chat with the creator.

/** @import { Said, Session, Verdict } from './types.js' */
import { markdown } from '../api.js';
import { button, h } from '../dom.js';
import { TextView, verbatim } from '../markdown/view.js';
import { notice } from '../notices.js';
import { hasMarker, parseAnswer } from './answer.js';
import { refusal } from './proposal.js';
import { Reply } from './reply.js';

const MESSAGES_AT_ONCE = 10;

export const creatorReply = () => new Reply('Creator', (text) => parseAnswer(text, markdown));

/** @param {string} text */
export const userMessage = (text) =>
  h('article', { class: 'asked', 'aria-label': 'You' }, new TextView(text, verbatim).element);

/**
 * Warns of a reply that looks like an edit, or was to correct one, and is none.
 * @param {Reply} reply
 * @param {{type: string}[]} verdicts
 */
export function flagUnusable(reply, verdicts) {
  if (verdicts.some(({ type }) => type === 'edit' || type === 'rejected')) return;
  if (verdicts.length === 0 && !hasMarker(reply.text)) return;
  const text = 'The answer is not a whole edit, with its three markers. Ask for it again.';
  reply.add(notice('warning', 'Nothing was applied.', text));
}

/** @type {(message: Said, model: string) => HTMLElement} */
function storedReply(message, model) {
  const { turn } = message;
  const reply = creatorReply();
  /** @param {Verdict['type']} type */
  const addRefusals = (type) => {
    for (const verdict of turn?.verdicts ?? []) {
      if (verdict.type === type && 'diagnostics' in verdict) reply.add(refusal(verdict));
    }
  };
  addRefusals('retry');
  reply.show(turn?.model ?? model, message);
  addRefusals('rejected');
  if (turn) reply.end(turn.outcome, turn);
  if (turn?.verdicts) flagUnusable(reply, turn.verdicts);
  return reply.element;
}

/**
 * The last messages before `end`, led by a button for those before them.
 * @type {(messages: Said[], model: string, end: number) => HTMLElement[]}
 */
function page(messages, model, end) {
  const start = Math.max(0, end - MESSAGES_AT_ONCE);
  const views = messages
    .slice(start, end)
    .map((one) => (one.role === 'user' ? userMessage(one.content) : storedReply(one, model)));
  const showEarlier = () => {
    const earlier = page(messages, model, start);
    more.replaceWith(...earlier);
    if (!earlier[0].matches('button')) earlier[0].tabIndex = -1;
    earlier[0].focus({ preventScroll: true });
  };
  const more = button('Show earlier messages', showEarlier, { class: 'fold' });
  return start > 0 ? [more, ...views] : views;
}

/** @param {Session} session */
export function transcript(session) {
  const messages = session.messages.flatMap((message) => {
    const turn = message === session.messages.at(-1) ? session : message.turn;
    // A turn that failed before the model said anything has no reply to carry its outcome.
    const isUnanswered = turn && message.role === 'user';
    return isUnanswered
      ? [message, { role: 'assistant', content: '', turn }]
      : { ...message, turn };
  });
  return page(messages, session.model, messages.length);
}
