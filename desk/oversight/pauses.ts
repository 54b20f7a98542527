import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '#core/actions/action.ts';
import { isInPerson } from '#core/actions/actor.ts';
import { name, text } from '#core/actions/fields.ts';
import { invalidField } from '#core/actions/validate.ts';
import { lockDesk, pausedSchema } from '../desks/desk.ts';
import { tellEngine } from '../engine/inbox.ts';
import { marketId, stampFor } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';

const PAUSES_MAX = 1_000;

export const setPause = defineCommand({
  name: 'desk.setPause',
  summary: 'Pause or resume new risk in one market or by one strategy. Only a person can resume',
  route: 'POST /desk/pauses',
  access: canOnDesk.setState,
  subject: () => 'desk:pauses',
  input: z.strictObject({
    market: marketId.optional(),
    strategy: name.optional(),
    paused: z.boolean(),
    reason: text(2_000).default(''),
  }),
  output: pausedSchema,
  async handler(change, { market, strategy, paused: wanted }) {
    if ((market === undefined) === (strategy === undefined))
      throw invalidField('market', 'give either it or a strategy');
    if (!wanted && !isInPerson(change.actor))
      throw new Refusal('forbidden', 'Only a person may resume what is paused.');
    const before = (await lockDesk(change)).paused;
    if (wanted && market !== undefined) await stampFor(change, market);

    const [kind, named] =
      market === undefined ? (['strategies', strategy!] as const) : (['markets', market] as const);
    const paused = {
      ...before,
      [kind]: [...before[kind].filter((each) => each !== named), ...(wanted ? [named] : [])],
    };
    if (paused[kind].length > PAUSES_MAX)
      throw new Refusal('conflict', `At most ${PAUSES_MAX} ${kind} can be paused.`);
    await change.db
      .updateTable('desks')
      .set({ paused: JSON.stringify(paused) })
      .where('companyId', '=', change.companyId)
      .execute();
    await tellEngine(change, { kind: 'paused' });
    return paused;
  },
});
