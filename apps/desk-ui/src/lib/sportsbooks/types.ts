import type { components } from '../api/schema.d.ts';

export type Bet = components['schemas']['Bet'];
export type GameMatch = components['schemas']['GameMatch'];
export type OddsSource = components['schemas']['OddsSource'];
