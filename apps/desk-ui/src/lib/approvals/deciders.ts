import type { Approval } from '../api/types.ts';
import type { Ability } from '../company/access.ts';

interface Deciders {
  readonly ability: Ability;
  readonly who: string;
}

const owners: Deciders = { ability: 'manage', who: 'An owner' };
const traders: Deciders = { ability: 'trade', who: 'An owner or a trader' };
const staff: Deciders = { ability: 'work', who: 'An owner, a trader or a quant' };

const byKind: Readonly<Record<string, Deciders>> = {
  order: traders,
  basket: traders,
  retry: staff,
  'ticket-review': staff,
};

export const decidersOf = ({ kind }: Approval): Deciders => byKind[kind] ?? owners;
