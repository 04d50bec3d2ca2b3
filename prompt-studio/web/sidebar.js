/** @import { Entry, Target } from './types.js' */
import { empty, fill, h } from './dom.js';
import { linkTo } from './route.js';
import { statusBadge, statusOf } from './standing.js';

/**
 * Prompts by group, those without one last. In a group, system prompts lead and questions follow.
 * @param {Entry[]} prompts
 */
export function grouped(prompts) {
  /** @param {Entry} prompt */
  const rank = ({ type }) => (/system$/i.test(type) ? 0 : /question$/i.test(type) ? 1 : 2);
  /** @type {Map<string | null, Entry[]>} */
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
  /** @type {Map<string, {link: HTMLElement, prompt: Entry}>} */
  #entries = new Map();
  #nothing = empty('No prompt matches.');
  #list = h('div', { class: 'groups' });
  search = h('input', {
    type: 'search',
    placeholder: 'Search prompts',
    'aria-label': 'Search prompts',
  });

  #target;

  /** @param {Target} target */
  constructor(target) {
    this.#target = target;
    this.element = h('nav', { 'aria-label': 'Prompts' }, this.search, this.#list);
    this.search.addEventListener('input', () => this.#filter());
    this.element.addEventListener('keydown', (event) =>
      navigate(event, this.search, this.#shown()),
    );
  }

  /** @param {Map<string | null, Entry[]>} groups Each link is empty until `show` fills it. */
  list(groups) {
    this.#entries.clear();
    const sections = [...groups].map(([group, prompts]) => {
      const links = prompts.map((prompt) => {
        const link = h('a', { href: linkTo(prompt.type, this.#target), title: prompt.description });
        this.#entries.set(prompt.type, { link, prompt });
        return link;
      });
      return h('section', {}, h('h2', {}, group ?? 'Ungrouped'), links);
    });
    fill(this.#list, sections, this.#nothing);
    this.#filter();
  }

  /**
   * @param {Entry} prompt
   * @param {boolean} hasDraft
   */
  show(prompt, hasDraft) {
    const entry = this.#entries.get(prompt.type);
    if (!entry) return;
    entry.prompt = prompt;
    entry.link.replaceChildren(
      h('span', { class: 'name' }, prompt.type),
      unsavedDot(hasDraft),
      statusBadge(prompt),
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
      const text = [prompt.type, prompt.group, prompt.description, statusOf(prompt)]
        .join(' ')
        .toLowerCase();
      link.hidden = !words.every((word) => text.includes(word));
    }
    this.#nothing.hidden = this.#shown().length > 0 || this.search.value === '';
  }

  #shown() {
    return [...this.#entries.values()].map(({ link }) => link).filter((link) => !link.hidden);
  }
}

/** @param {boolean} shown */
export const unsavedDot = (shown) =>
  h('span', { class: 'dot', role: 'img', 'aria-label': 'unsaved', hidden: !shown });

/**
 * The link with exactly that name, or else the first with it in its name, or else the first.
 * @param {HTMLElement[]} links
 * @param {string} query
 */
function bestMatch(links, query) {
  const wanted = query.trim().toLowerCase();
  const names = links.map((link) => link.querySelector('.name')?.textContent?.toLowerCase() ?? '');
  const partly = names.findIndex((name) => name.includes(wanted));
  return links[names.indexOf(wanted)] ?? links[partly] ?? links[0];
}

/**
 * Lets the arrow keys move from a search through its matches, and Enter open the best.
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement} search
 * @param {HTMLElement[]} links Those on show.
 */
export function navigate(event, search, links) {
  const stops = [search, ...links];
  const at = stops.findIndex((stop) => stop === event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[at + step]?.focus();
  } else if (event.key === 'Enter' && at === 0) {
    event.preventDefault();
    bestMatch(links, search.value)?.click();
  }
}
