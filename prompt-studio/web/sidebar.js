/** @import { Summary } from './types.js' */
import { badge, empty, h } from './dom.js';
import { linkTo } from './route.js';

/**
 * Prompts by group, those without one last. In a group, system prompts lead and questions follow.
 * @param {Summary[]} prompts
 */
export function grouped(prompts) {
  /** @param {Summary} prompt */
  const rank = ({ type }) => (/system$/i.test(type) ? 0 : /question$/i.test(type) ? 1 : 2);
  /** @type {Map<string | null, Summary[]>} */
  const groups = new Map();
  const sorted = prompts.toSorted(
    (a, b) =>
      Number(a.group === null) - Number(b.group === null) ||
      (a.group ?? '').localeCompare(b.group ?? '') ||
      rank(a) - rank(b),
  );
  for (const prompt of sorted)
    groups.set(prompt.group, [...(groups.get(prompt.group) ?? []), prompt]);
  return groups;
}

/** The searchable list of prompts. */
export class Sidebar {
  /** @type {Map<string, {link: HTMLElement, prompt: Summary}>} */
  #entries = new Map();
  #nothing = empty('No prompt matches.');
  #list;
  search = h('input', {
    type: 'search',
    placeholder: 'Search prompts',
    'aria-label': 'Search prompts',
  });

  /** @param {Map<string | null, Summary[]>} groups */
  constructor(groups) {
    const sections = [...groups].map(([group, prompts]) => {
      const links = prompts.map((prompt) => {
        const link = h('a', { href: linkTo(prompt.type), title: prompt.description });
        this.#entries.set(prompt.type, { link, prompt });
        return link;
      });
      return h('section', {}, h('h2', {}, group ?? 'Ungrouped'), links);
    });
    this.#list = h('div', { class: 'groups' }, sections, this.#nothing);
    this.element = h('nav', { 'aria-label': 'Prompts' }, this.search, this.#list);
    this.#nothing.hidden = true;
    this.search.addEventListener('input', () => this.#filter());
    this.element.addEventListener('keydown', (event) =>
      navigate(event, [this.search, ...this.#shown()]),
    );
  }

  /**
   * @param {Summary} prompt
   * @param {boolean} hasDraft
   */
  show(prompt, hasDraft) {
    const entry = this.#entries.get(prompt.type);
    if (!entry) return;
    entry.prompt = prompt;
    entry.link.replaceChildren(
      h('span', { class: 'name' }, prompt.type),
      unsavedDot(hasDraft),
      badge(prompt.status),
    );
  }

  /** @param {string} current */
  select(current) {
    for (const [type, { link }] of this.#entries)
      link.ariaCurrent = type === current ? 'page' : null;
    this.#entries.get(current)?.link.scrollIntoView({ block: 'nearest' });
  }

  #filter() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    for (const { link, prompt } of this.#entries.values()) {
      const text = [prompt.type, prompt.group, prompt.description, prompt.status]
        .join(' ')
        .toLowerCase();
      link.hidden = !words.every((word) => text.includes(word));
    }
    this.#nothing.hidden = this.#shown().length > 0;
  }

  #shown() {
    return [...this.#entries.values()].map(({ link }) => link).filter((link) => !link.hidden);
  }
}

/** @param {boolean} shown */
export const unsavedDot = (shown) =>
  h('span', { class: 'dot', role: 'img', 'aria-label': 'unsaved', hidden: !shown });

/**
 * Lets the arrow keys move from a search through its matches, and Enter open the first.
 * @param {KeyboardEvent} event
 * @param {HTMLElement[]} stops The search, then the links on show.
 */
export function navigate(event, stops) {
  const at = stops.findIndex((stop) => stop === event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[at + step]?.focus();
  } else if (event.key === 'Enter' && at === 0) {
    event.preventDefault();
    stops[1]?.click();
  }
}
