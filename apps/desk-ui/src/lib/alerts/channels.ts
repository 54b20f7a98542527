import type { Schemas } from '../api/types.ts';

export type Channel = Schemas['AlertChannel'];

export const kindNames: Readonly<Record<Channel['kind'], string>> = {
  ntfy: 'ntfy',
  telegram: 'Telegram',
  slack: 'Slack',
  webhook: 'Signed webhook',
};

export const topicNames: Readonly<Record<Channel['topics'][number], string>> = {
  requests: 'Requests',
  halts: 'Halts',
  breaches: 'Breaches',
  feeds: 'Dead feeds',
  digest: 'Daily digest',
};
