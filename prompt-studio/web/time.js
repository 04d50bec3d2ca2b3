import { h } from './dom.js';

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const HOURS = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

/**
 * @param {Date} date It may be invalid, since a file edited by hand can hold any number.
 * @param {{brief?: boolean}} [options] Brief is the hour alone for today, and else the day alone.
 */
export function timeView(date, { brief = false } = {}) {
  if (Number.isNaN(date.getTime())) return h('span', {}, 'unknown time');
  const today = date.toDateString() === new Date().toDateString();
  const text = (brief ? (today ? HOURS : DAYS) : DATES).format(date);
  return h('time', { datetime: date.toISOString(), title: brief && DATES.format(date) }, text);
}

/** @param {number} seconds */
export const fromUnix = (seconds) => new Date(seconds * 1000);

/** @param {number} milliseconds */
export const duration = (milliseconds) =>
  milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
