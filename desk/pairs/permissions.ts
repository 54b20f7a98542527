import type { Permission } from '#core/actions/permissions.ts';

export const canOnPairs = {
  name: { name: 'pairs.name', levels: ['owner', 'trader', 'quant'], agents: 'never' },
  decide: { name: 'pairs.decide', levels: ['owner', 'trader'], agents: 'never' },
} as const satisfies Record<string, Permission>;
