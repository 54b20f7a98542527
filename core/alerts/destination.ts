import { z } from 'zod';
import { requiredText } from '../actions/fields.ts';

const url = z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).max(2_000);
const token = z
  .string()
  .trim()
  .regex(/^[\w:.~+/=-]{1,200}$/, 'must be a token, with no spaces');

/** Where a channel's messages go. All of it is kept as a secret, since the address alone often lets anyone post. */
export const destinationSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('telegram'),
    botToken: z
      .string()
      .trim()
      .regex(/^\d{1,20}:[\w-]{1,100}$/, 'must be as BotFather gave it, such as 123456:ABC-def'),
    chatId: requiredText(100).trim(),
    url: url.default('https://api.telegram.org').describe('For a Bot API server of your own.'),
  }),
  z.strictObject({
    kind: z.literal('ntfy'),
    url: url.refine(
      (given) => /^[^?#]+\/\/[^/]+\/(.+\/)?[\w-]{1,64}$/.test(given),
      'must end in the topic, such as https://ntfy.sh/my-topic',
    ),
    token: token.optional(),
  }),
  z.strictObject({ kind: z.literal('slack'), url: url.describe('An incoming webhook.') }),
  z.strictObject({ kind: z.literal('webhook'), url }),
]);

export type Destination = z.output<typeof destinationSchema> & { readonly secret?: string | undefined };

export const secretNameOf = (channelId: string): string => `address of the alert channel ${channelId}`;
