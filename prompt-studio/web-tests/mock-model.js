// An OpenAI-compatible endpoint on loopback, whose replies each test scripts.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** One streamed chat completion, as server-sent events. */
class Completion {
  #response;

  constructor(request, response) {
    this.request = request;
    this.#response = response;
    this.closed = once(response, 'close');
  }

  #chunk(rest) {
    const head = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1 };
    if (!this.#response.headersSent) {
      this.#response.writeHead(200, { 'Content-Type': 'text/event-stream' });
      this.delta({ role: 'assistant', content: '' });
    }
    const data = JSON.stringify({ ...head, model: this.request.model, ...rest });
    this.#response.write(`data: ${data}\n\n`);
    return this;
  }

  delta(delta, finish_reason = null) {
    return this.#chunk({ choices: [{ index: 0, delta, finish_reason }] });
  }

  /** Sends text in pieces, which split its marks. */
  say(text, size = 7) {
    const characters = [...text];
    for (let at = 0; at < characters.length; at += size) {
      this.delta({ content: characters.slice(at, at + size).join('') });
    }
    return this;
  }

  call(name, given) {
    const call = { id: 'call_1', type: 'function', function: { name, arguments: '' } };
    const parts = [given.slice(0, 5), given.slice(5)].map((part) => ({
      function: { arguments: part },
    }));
    for (const part of [call, ...parts]) this.delta({ tool_calls: [{ index: 0, ...part }] });
    return this;
  }

  finish(reason = 'stop') {
    this.delta({}, reason);
    const usage = { prompt_tokens: 1200, completion_tokens: 34, total_tokens: 1234 };
    if (this.request.stream_options?.include_usage) this.#chunk({ choices: [], usage });
    this.#response.end('data: [DONE]\n\n');
  }

  cut() {
    this.#response.socket.end();
  }

  refuse(status, message, headers) {
    refuse(this.#response, status, message, headers);
  }
}

function refuse(response, status, message, headers) {
  response.writeHead(status, { 'Content-Type': 'application/json', ...headers });
  response.end(JSON.stringify({ error: { message, type: 'error', param: null, code: null } }));
}

/** An answer in the creator's format. */
export const edit = (system, user = '') =>
  `Here you are.\n\n---SYSTEM PROMPT--\n${system}\n---USER PROMPT---\n${user}\n---END---\n`;

export async function mockModel(t) {
  const model = {
    /** Null makes the listing fail. */
    models: ['small', 'large'],
    requests: [],
    /** Called with each completion. */
    respond: (completion) => completion.say('Hello.').finish(),
    /** Gives the next completion to the test, unanswered. */
    next: () => new Promise((resolve) => (model.respond = resolve)),
    /** Answers each completion with the next text, and all later ones with the last. */
    script(...texts) {
      model.respond = (completion) =>
        completion.say(texts.length > 1 ? texts.shift() : texts[0]).finish();
    },
  };
  const server = createServer(async (request, response) => {
    if (request.url === '/v1/chat/completions') {
      model.requests.push(await json(request));
      model.respond(new Completion(model.requests.at(-1), response));
    } else if (request.url === '/v1/models' && model.models) {
      const data = model.models.map((id) => ({
        id,
        object: 'model',
        created: 1,
        owned_by: 'test',
      }));
      response.writeHead(200, { 'Content-Type': 'application/json' });
      response.end(JSON.stringify({ object: 'list', data }));
    } else {
      refuse(response, 404, 'no such route');
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${server.address().port}/v1`;
  return model;
}
