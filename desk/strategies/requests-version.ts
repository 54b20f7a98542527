import { Refusal } from '#base/errors.ts';
import { defineHandoff, type Context } from '#core/actions/action.ts';
import { makeChange } from '#core/actions/change.ts';
import { requiredText } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { approvalSchema, type ApprovalKind } from '#core/approvals/approval.ts';
import { askBoard, rationale } from '#core/approvals/ask-board.ts';
import { holdRun } from '#core/runs/run-tokens.ts';
import { lackOfConfinement } from '#core/workspaces/unconfined.ts';
import { lockDesk, readDesk } from '../desks/desk.ts';
import { canOnDesk } from '../permissions.ts';
import { additionSchema, adoptEdition, editionFor } from './add.ts';
import type { Edition } from './edition.ts';
import { findEnrolled } from './roster.ts';

/** A person must be able to read it on a card. */
const SOURCE_LENGTH_MAX = 20_000;

type Terms = Edition & { readonly fromVersion: string | null };

async function currentVersion(company: InCompany, name: string): Promise<string | null> {
  const enrolled = await findEnrolled(company, name);
  return enrolled && !enrolled.removed ? enrolled.version : null;
}

export const versionApproval: ApprovalKind = {
  name: 'strategy',
  levels: ['owner'],
  async onApproved(change, approval) {
    const { fromVersion, ...edition } = approval.terms as unknown as Terms;
    await lockDesk(change);
    if ((await currentVersion(change, edition.name)) !== fromVersion)
      throw new Refusal(
        'conflict',
        `"${edition.name}" has changed since this was asked. Reject this request.`,
      );
    await adoptEdition(change, edition, `approval:${approval.id}`);
  },
};

/** A file is run once to learn its name and parameters, and nobody has read this one yet. */
async function requireConfinement({ actor }: Context): Promise<void> {
  if (actor.kind !== 'agent') return;
  const reason = await lackOfConfinement();
  if (reason === undefined) return;
  throw new Refusal('forbidden', `source: this machine cannot confine an agent's code, because ${reason}`);
}

export const askVersion = defineHandoff({
  name: 'strategies.askVersion',
  summary:
    'Ask the board for a strategy, or for other code or parameters. It starts in shadow, with no capital',
  route: 'POST /strategy-requests',
  creates: true,
  access: canOnDesk.askForStrategies,
  input: additionSchema.extend({
    source: requiredText(SOURCE_LENGTH_MAX).optional().describe('A strategy file, which names itself.'),
    rationale,
  }),
  output: approvalSchema,
  async handler(context, input) {
    const { core, companyId, actor } = context;
    await readDesk(context);
    if (input.source !== undefined) await requireConfinement(context);
    const edition = await editionFor(context, input);
    const { name, version } = edition;
    return makeChange(core, companyId, actor, async (change) => {
      if (actor.kind === 'agent') await holdRun(change.db, actor);
      const fromVersion = await currentVersion(change, name);
      if (fromVersion === version)
        throw new Refusal('conflict', `The desk already runs this version of "${name}".`);
      return askBoard(change, {
        kind: versionApproval.name,
        summary: fromVersion === null ? `Add the strategy ${name}` : `Run a new version of ${name}`,
        terms: { ...edition, fromVersion } satisfies Terms,
        rationale: input.rationale,
      });
    });
  },
});
