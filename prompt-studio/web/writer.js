import { ApiError } from './api.js';

/**
 * Sends changes to one thing on the server. A change whose answer is lost may still have been made,
 * so a failure is judged by what the server then holds.
 * @template Version
 */
export class Writer {
  #read;
  #adopt;
  /** @type {((found: Version) => boolean)[]} Each recognizes a change that got no answer. */
  #unanswered = [];

  /**
   * @param {() => Promise<Version>} read
   * @param {(found: Version, isOwn: boolean) => void} adopt Gets each version that is not the
   *   result of the present change, and whether it is the result of an unanswered one.
   */
  constructor(read, adopt) {
    this.#read = read;
    this.#adopt = adopt;
  }

  /** @param {Version} found */
  observe(found) {
    const isOwn = this.#unanswered.some((isResult) => isResult(found));
    if (isOwn) this.#unanswered = [];
    this.#adopt(found, isOwn);
    return isOwn;
  }

  /**
   * @param {() => Promise<Version>} send Called again if only an unanswered change was in its way.
   * @param {(found: Version) => boolean} isResult
   * @returns {Promise<Version>}
   */
  async write(send, isResult) {
    const result = await send().catch(async (error) => {
      const { code } = ApiError.from(error);
      if (code === 'unavailable') this.#unanswered.push(isResult);
      else if (code !== 'conflict' && code !== 'not_found') throw error;
      const found = await this.#read();
      if (isResult(found)) return found;
      if (this.observe(found) && code === 'conflict') return this.write(send, isResult);
      throw error;
    });
    this.#unanswered = [];
    return result;
  }
}
