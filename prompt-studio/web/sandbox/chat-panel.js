/** @import { SetDraft } from './draft.js' */
/** @import { Endpoint } from './endpoint.js' */
/** @import { Session } from './types.js' */
import { markdown } from '../api.js';
import { button, empty, fill, h } from '../dom.js';
import { TextView, verbatim } from '../markdown/view.js';
import { DraftSlot } from '../storage.js';
import { parseAnswer } from './answer.js';
import { Proposal, refusal } from './proposal.js';
import { Reply } from './reply.js';
import { Sessions } from './sessions.js';

const MESSAGES_AT_ONCE = 10;
const INVITATION =
  'Say how the prompts should change. The model sees both, and its edit lands in the editors, unsaved.';

/** @param {string} text */
const readAnswer = (text) => parseAnswer(text, markdown);

/** @param {string} text */
const userMessage = (text) =>
  h('article', { class: 'asked', 'aria-label': 'You' }, new TextView(text, verbatim).element);

/**
 * A stored chat's last messages before `end`, led by a button for those before them.
 * @param {Session} session
 * @returns {HTMLElement[]}
 */
function transcript(session, end = session.messages.length) {
  const { messages, model, outcome } = session;
  const start = Math.max(0, end - MESSAGES_AT_ONCE);
  const views = messages.slice(start, end).map((message) => {
    if (message.role === 'user') return userMessage(message.content);
    const reply = new Reply('Creator', readAnswer);
    reply.show(model, message);
    if (message === messages.at(-1)) reply.end(outcome, session);
    return reply.element;
  });
  const showEarlier = () => {
    const earlier = transcript(session, start);
    more.replaceWith(...earlier);
    if (!earlier[0].matches('button')) earlier[0].tabIndex = -1;
    earlier[0].focus({ preventScroll: true });
  };
  const more = button('Show earlier messages', showEarlier, { class: 'fold' });
  return start > 0 ? [more, ...views] : views;
}

/** A chat with the prompt creator: a model that sees both prompts, and may propose new ones. */
export class ChatPanel {
  #draft;
  #sessions;
  #unsent;
  #canSend;
  /** @type {string | undefined} */
  #session;
  /** @type {{reply: Reply, message: string} | null} The turn that is streaming. */
  #turn = null;
  #log = h('div', { class: 'log' });
  #scroller = h('div', { class: 'scroller' }, this.#log);
  #input = h('textarea', {
    'aria-label': 'Message to the creator',
    placeholder: 'Ask for a change…',
    rows: 2,
  });
  #send = button('Send', () => this.#ask(), { class: 'button primary', title: 'Enter' });
  #stop = button('Stop', () => this.stop(), { class: 'button stop' });
  #restart = button('New chat', () => this.#begin(undefined));

  /**
   * @param {SetDraft} draft
   * @param {Endpoint} endpoint
   */
  constructor(draft, endpoint) {
    this.#draft = draft;
    this.#sessions = new Sessions(draft, {
      hidden: false,
      title: 'Earlier chats',
      noun: 'chat',
      open: (session) => this.#resume(session),
      removed: (id) => id === this.#session && this.#begin(undefined),
    });
    const obstacle = endpoint.obstacle(draft.readOnly);
    this.#canSend = !obstacle;
    this.#unsent = new DraftSlot('message', draft.user.id, draft.name);
    this.#input.value = this.#unsent.take() ?? '';
    this.#input.addEventListener('input', () => this.#update());
    this.#input.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#ask();
    });
    this.element = h(
      'div',
      { class: 'chat' },
      obstacle,
      h('div', { class: 'actions' }, this.#sessions.element, !obstacle && this.#restart),
      this.#scroller,
      !obstacle && h('div', { class: 'composer' }, this.#input, this.#send, this.#stop),
    );
    this.#begin(undefined);
    // The last edit can be undone after a reload too.
    if (draft.modelEdit) fill(this.#log, new Proposal(draft, draft.modelEdit, 'applied').element);
  }

  stop() {
    this.#turn?.reply.stop();
  }

  /** @param {string | undefined} session */
  #begin(session) {
    this.stop();
    this.#session = session;
    fill(this.#log, this.#canSend && !session && empty(INVITATION));
    this.#update();
  }

  /** @param {Session} session */
  #resume(session) {
    const { id, messages } = session;
    // A turn that failed before the model said anything has no reply to carry its outcome.
    const silence = messages.at(-1)?.role === 'user' ? [{ role: 'assistant', content: '' }] : [];
    this.#begin(id);
    fill(this.#log, transcript({ ...session, messages: [...messages, ...silence] }));
    this.#sessions.fold();
  }

  async #ask() {
    const message = this.#input.value.trim();
    if (!message || this.#turn) return;
    const reply = new Reply('Creator', readAnswer);
    const sent = this.#draft.fields;
    const body = { set: this.#draft.body, message, session: this.#session };
    this.#turn = { reply, message };
    this.#input.value = '';
    this.#log.querySelector(':scope > .empty')?.remove();
    this.#log.append(userMessage(message), reply.element);
    this.#scroller.scrollTop = 0;
    this.#update();

    const outcome = await reply.stream('chat', body, (event) => {
      if (event.type === 'start') this.#session = event.session;
      if (event.type === 'edit') reply.add(Proposal.land(this.#draft, sent, event));
      if (event.type === 'rejected') reply.add(refusal(sent, event, event.diagnostics));
      if (event.type === 'retry') {
        const answer = { ...sent, system_prompt: event.template };
        reply.add(refusal(sent, answer, event.diagnostics, event.attempt));
      }
    });
    if (outcome !== 'done') this.#input.value = this.#unanswered;
    this.#turn = null;
    this.#update();
    this.#sessions.load();
  }

  /** What the user has written that no reply has answered yet. */
  get #unanswered() {
    return [this.#turn?.message, this.#input.value].filter(Boolean).join('\n\n');
  }

  #update() {
    const focused = [this.#send, this.#stop].some((one) => one === document.activeElement);
    if (focused) this.#input.focus();
    this.#send.hidden = this.#turn !== null;
    this.#stop.hidden = this.#turn === null;
    this.#send.ariaDisabled = String(!this.#input.value.trim());
    this.#restart.ariaDisabled = String(this.#session === undefined && this.#turn === null);
    this.#unsent.keep(this.#unanswered || null);
  }
}
