/** @import { SetDraft } from './draft.js' */
/** @import { Endpoint } from './endpoint.js' */
/** @import { Session, Variant } from './types.js' */
import { button, empty, fill, h } from '../dom.js';
import { parsedView, unparsedView } from './parsed.js';
import { Reply, sentView } from './reply.js';
import { Sessions } from './sessions.js';
import { VARIANTS } from './set.js';

/** Runs the editors' present text against the model, alone or beside the catalog's default. */
export class TestPanel {
  #draft;
  #sessions;
  /** @type {Reply[]} Those that are streaming. */
  #running = [];
  #replies = h('div', { class: 'replies' });
  #test = button('Test', () => this.run(), {
    class: 'button primary',
    title: 'Ctrl+Enter or ⌘Enter',
    'aria-keyshortcuts': 'Control+Enter Meta+Enter',
  });
  #compare = button('Compare with the default', () => this.run(['set', 'default']));
  #stop = button('Stop', () => this.stop(), { class: 'button stop' });

  /**
   * @param {SetDraft} draft
   * @param {Endpoint} endpoint
   */
  constructor(draft, endpoint) {
    this.#draft = draft;
    this.#sessions = new Sessions(draft, {
      hidden: true,
      title: 'Recent test runs',
      noun: 'run',
      note: endpoint.setup.retention,
      open: (session) => this.#show(session),
    });
    const obstacle = endpoint.obstacle(draft.readOnly);
    this.canRun = !obstacle;
    if (!obstacle) fill(this.#replies, empty('A test sends what is in the editors, saved or not.'));
    this.element = h(
      'div',
      { class: 'test' },
      obstacle || h('div', { class: 'actions' }, this.#test, this.#compare, this.#stop),
      this.#replies,
      this.#sessions.element,
    );
    draft.addEventListener('change', () => this.#update());
    this.#update();
  }

  /** @param {(Variant | undefined)[]} [variants] A run that is no comparison has none. */
  async run(variants = [undefined]) {
    if (!this.canRun || this.#running.length > 0) return;
    const set = this.#draft.body;
    this.#running = variants.map((variant) => new Reply(variant ? VARIANTS[variant] : 'Reply'));
    this.#replies.replaceChildren(...this.#running.map(({ element }) => element));
    this.#update();
    const runs = this.#running.map((reply, at) =>
      reply.stream('test', { set, variant: variants[at] }, (event) => {
        if (event.type === 'start') reply.add(sentView(event.messages, event.tools));
        if (event.type === 'parsed') reply.add(parsedView(event));
        if (event.type === 'unparsed') reply.add(unparsedView(event));
      }),
    );
    await Promise.all(runs);
    this.#running = [];
    this.#update();
    this.#sessions.load();
  }

  stop() {
    for (const reply of this.#running) reply.stop();
  }

  #update() {
    const running = this.#running.length > 0;
    this.#compare.hidden = this.#draft.fields.catalog_prompt === null;
    this.#test.ariaDisabled = this.#compare.ariaDisabled = String(running);
    if (!running && document.activeElement === this.#stop) this.#test.focus();
    this.#stop.hidden = !running;
  }

  /** @param {Session} session */
  #show(session) {
    const { messages, model, outcome, variant, tools = [], verdicts = [] } = session;
    const reply = new Reply(variant ? `Earlier run: ${VARIANTS[variant]}` : 'Earlier run');
    const answered = messages.at(-1)?.role === 'assistant';
    const offered = tools.map(({ name }) => name);
    reply.add(sentView(answered ? messages.slice(0, -1) : messages, offered));
    reply.show(model, (answered && messages.at(-1)) || { role: 'assistant', content: '' }, tools);
    for (const verdict of verdicts)
      if (verdict.type === 'unparsed') reply.add(unparsedView(verdict));
    reply.end(outcome, session);
    fill(this.#replies, ...this.#running.map(({ element }) => element), reply.element);
    reply.element.scrollIntoView({ block: 'nearest' });
  }
}
