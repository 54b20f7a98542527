import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '#core/actions/action.ts';
import { id } from '#core/actions/fields.ts';
import { can } from '#core/actions/permissions.ts';

import { templateOf } from '#core/templates/export.ts';
import { createFromTemplate } from '#core/templates/found.ts';
import { carryOver } from './carry-over.ts';
import { deskSchema, readDesk } from './desk.ts';
import { openDesk } from './open-desk.ts';
import { readDeskSection } from '../templates/read-desk.ts';

const carriedOver = deskSchema.pick({ bankroll: true, limits: true, sizing: true });

export const goPaper = defineCommand({
  name: 'desk.goPaper',
  summary: "Make a company like this one whose desk follows the venues' live prices, and fills on paper",
  route: 'POST /desk/paper',
  creates: true,
  access: can.manage,
  subject: ({ companyId }) => `company:${companyId}`,
  input: z.strictObject({}),
  output: z.object({ companyId: id, warnings: z.array(z.string()) }),
  async handler(from) {
    if (!from.actor.operator) throw new Refusal('forbidden', "Only the instance's operator may do this.");
    const before = await readDesk(from);
    const { desk } = await readDeskSection({ ...z.encode(carriedOver, before), mode: 'paper' });
    const template = await templateOf(from);
    const name = `${template.name.slice(0, 190)} (paper)`;
    const { change, warnings } = await createFromTemplate(
      from,
      { ...template, name },
      { from: from.companyId },
    );
    await openDesk(change, { ...desk, strategies: before.strategies });
    await carryOver(change, from.companyId);
    return { companyId: change.companyId, warnings };
  },
});
