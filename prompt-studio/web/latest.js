import { ApiError } from './api.js';

/** How long typing must pause before the text goes to the server, in milliseconds. */
export const TYPING_PAUSE = 200;

/** A series of requests of which only the newest may report back. */
export class Latest {
  #controller = new AbortController();

  /**
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} request
   * @param {{done: (value: T) => void, failed: (error: ApiError) => void, delay?: number}} options
   */
  run(request, { done, failed, delay = 0 }) {
    this.cancel();
    const { signal } = this.#controller;
    setTimeout(() => {
      if (signal.aborted) return;
      request(signal).then(
        (value) => signal.aborted || done(value),
        (error) => signal.aborted || failed(ApiError.from(error)),
      );
    }, delay);
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}
