// Whose overrides the catalog edits: the user's own, their team's, or those for everyone.

/** @import { Target, User } from './types.js' */

/** @type {Target} */
export const OWN = { label: 'Me', users: null, route: '#/prompts/', path: '', drafts: 'draft' };

/** @type {Target} */
const EVERYONE = {
  label: 'Everyone',
  users: 'all users',
  route: '#/everyone/',
  path: 'shared/everyone/',
  drafts: 'draft for everyone',
};

/** @type {(team: string) => Target} */
const teamTarget = (team) => ({
  label: `Team ${team}`,
  users: `team ${team}`,
  route: '#/team/',
  path: `shared/teams/${encodeURIComponent(team)}/`,
  drafts: `draft for team ${team}`,
});

/** @param {User} user */
export const targetsOf = ({ can_view, team, can_publish_team, can_publish }) => [
  ...(can_view ? [OWN] : []),
  ...(can_publish_team && team !== null ? [teamTarget(team)] : []),
  ...(can_publish ? [EVERYONE] : []),
];
