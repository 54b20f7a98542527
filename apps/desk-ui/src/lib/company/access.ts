import type { Member } from '../api/types.ts';

export type Level = Member['level'];

export const levels: Readonly<Record<Level, string>> = {
  owner: 'Does everything, including agents, budgets, people, venues and their keys.',
  trader:
    'Approves and places orders, gives strategies capital, tightens limits, halts the desk, and steers agents.',
  quant: 'Adds strategies and feeds, posts forecasts, writes tickets, and wakes, pauses and resumes agents.',
  viewer: 'Reads everything and changes nothing.',
};

/** Only decides which controls are shown. The server checks every request for itself. */
const levelsByAbility = {
  manage: ['owner'],
  trade: ['owner', 'trader'],
  forecast: ['owner', 'quant'],
  work: ['owner', 'trader', 'quant'],
} as const satisfies Record<string, Level[]>;

export type Ability = keyof typeof levelsByAbility;

export function isAble(level: Level | null, ability: Ability): boolean {
  return levelsByAbility[ability].some((each) => each === level);
}
