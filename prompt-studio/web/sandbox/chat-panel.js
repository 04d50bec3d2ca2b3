/** @import { SetDraft } from './draft.js' */
/** @import { Endpoint } from './endpoint.js' */
/** @import { Reply } from './reply.js' */
/** @import { Prompts, Session, StreamEvent } from './types.js' */
import { button, empty, fill, h } from '../dom.js';
import { DraftSlot } from '../draft-slot.js';
import { notice } from '../notices.js';
import { otherDrafts } from '../other-drafts.js';
import { Proposal, refusal } from './proposal.js';
import { Sessions } from './sessions.js';
import { creatorReply, flagUnusable, transcript, userMessage } from './transcript.js';

const INVITATION =
  'Say how the prompts should change. The model sees both, and its edit lands in the editors, unsaved.';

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
  /** @type {Proposal[]} Those in the log. */
  #proposals = [];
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
      !obstacle && this.#otherMessages(),
      !obstacle && h('div', { class: 'composer' }, this.#input, this.#send, this.#stop),
    );
    this.#begin(undefined);
    draft.addEventListener('change', () => this.#updateProposals());
  }

  stop() {
    this.#turn?.reply.stop();
  }

  #otherMessages() {
    return otherDrafts(this.#unsent, {
      view: (message) => h('pre', {}, message),
      edit: (other) => {
        const both = [this.#input.value, this.#unsent.takeOver(other)];
        this.#input.value = both.filter(Boolean).join('\n\n');
        this.#update();
      },
    });
  }

  /** @param {Session | undefined} session */
  #begin(session) {
    this.stop();
    this.#session = session?.id;
    this.#proposals = [];
    fill(this.#log, session ? transcript(session) : this.#canSend && empty(INVITATION));
    this.#updateProposals();
    this.#update();
  }

  /** @param {Session} session */
  #resume(session) {
    this.#begin(session);
    this.#sessions.fold();
  }

  /** An edit that can be undone stays on show, whichever chat it came from. */
  #updateProposals() {
    for (const proposal of this.#proposals) proposal.update();
    for (const edit of this.#draft.modelEdits) {
      if (this.#proposals.some((proposal) => proposal.edit === edit)) continue;
      const proposal = new Proposal(this.#draft, edit);
      this.#proposals.push(proposal);
      this.#log.append(proposal.element);
    }
  }

  /** @type {(sent: Prompts, answer: Prompts) => HTMLElement} */
  #propose(sent, answer) {
    const proposal = Proposal.of(this.#draft, sent, answer);
    if (!proposal) {
      return notice('info', 'Nothing changed.', 'The model gave the prompts back as they were.');
    }
    this.#proposals.push(proposal);
    proposal.land();
    return proposal.element;
  }

  async #ask() {
    const message = this.#input.value.trim();
    if (!message || this.#turn) return;
    const reply = creatorReply();
    const sent = this.#draft.fields;
    const body = { set: this.#draft.body, message, session: this.#session };
    this.#turn = { reply, message };
    this.#input.value = '';
    this.#log.querySelector(':scope > .empty')?.remove();
    this.#log.append(userMessage(message), reply.element);
    this.#scroller.scrollTop = 0;
    this.#update();

    /** @type {StreamEvent[]} */
    const verdicts = [];
    const outcome = await reply.stream('chat', body, (event) => {
      if (['edit', 'rejected', 'retry'].includes(event.type)) verdicts.push(event);
      if (event.type === 'start') this.#session = event.session;
      if (event.type === 'edit') reply.add(this.#propose(sent, event));
      if (event.type === 'rejected') reply.add(refusal(event, { sent, answer: event }));
      if (event.type === 'retry') {
        reply.add(refusal(event, { sent, answer: { ...sent, system_prompt: event.template } }));
      }
    });
    flagUnusable(reply, verdicts);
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
