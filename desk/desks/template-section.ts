import { z } from 'zod';
import { notify } from '#base/database/notifications.ts';
import { mulDiv, ONE, type Cash } from '#base/money/index.ts';
import { DEFAULT_PRACTICE_SEED, DEFAULT_PRACTICE_SPEED } from '#connectors/practice/index.ts';
import type { Change } from '#core/actions/change.ts';
import { cashInput, name, requiredText } from '#core/actions/fields.ts';
import { invalidField, validate } from '#core/actions/validate.ts';
import type { TemplateSection } from '#core/templates/template.ts';
import { venues } from '#markets/venues.ts';
import { defaultLimits, RiskState } from '#risk/index.ts';
import { builtInStrategies } from '#strategies/built-in/index.ts';
import { defaultSizingSettings } from '#strategies/trading/settings.ts';
import { DESK_FREE_TOPIC } from '../engine/lease.ts';
import { writeJournal } from '../ledger/journal.ts';
import { limitsSchema, sizingSchema, speed, type FeedSource } from './desk.ts';

const strategyNames = [...builtInStrategies.keys()];

const sectionSchema = z.strictObject({
  bankroll: cashInput.refine((amount) => amount >= ONE, 'must be at least 1'),
  limits: limitsSchema.partial().default({}),
  sizing: sizingSchema.partial().default({}),
  strategies: z
    .array(
      z.strictObject({
        name: name.refine(
          (given) => strategyNames.includes(given),
          `must be one of ${strategyNames.join(', ')}`,
        ),
      }),
    )
    .max(50)
    .default([]),
  recordings: z.array(requiredText(4_096)).min(1).max(10_000).optional(),
  seed: z.int().optional(),
  speed: speed.optional(),
});

async function sourceOf({
  recordings,
  seed,
}: z.output<typeof sectionSchema>): Promise<{ source: FeedSource; warnings: string[] }> {
  if (recordings === undefined) {
    const startMs = Date.now() - (Date.now() % 60_000);
    return { source: { kind: 'practice', seed: seed ?? DEFAULT_PRACTICE_SEED, startMs }, warnings: [] };
  }
  if (seed !== undefined)
    throw invalidField('desk.seed', 'is for the practice markets, and this desk has recordings');
  const { fingerprintOf, inspectRecordings } = await import('#connectors/recordings/index.ts');
  const { files, warnings } = await inspectRecordings(recordings);
  return { source: { kind: 'recordings', files, fingerprint: await fingerprintOf(files) }, warnings };
}

/** Splits the bankroll evenly among the venues. */
function depositBankroll(change: Change, bankroll: Cash): Promise<void> {
  const risk = new RiskState();
  const postings = venues.flatMap((venue, index) =>
    risk.deposit(venue, mulDiv(bankroll, index + 1, venues.length, 'down') - risk.cash()),
  );
  return writeJournal(change, [{ cause: 'deposit:opening', at: new Date(), postings }]);
}

export const deskSection: TemplateSection = {
  name: 'desk',
  async prepare(given) {
    const section = validate(sectionSchema, given, ['desk']);
    const { source, warnings } = await sourceOf(section);
    const limits = { ...defaultLimits, ...section.limits };

    const apply = async (change: Change): Promise<void> => {
      const { db, companyId } = change;
      await db
        .insertInto('desks')
        .values({
          companyId,
          mode: 'replay',
          source: JSON.stringify(source),
          speed: section.speed ?? (source.kind === 'practice' ? DEFAULT_PRACTICE_SPEED : 1),
          bankroll: section.bankroll,
          strategies: JSON.stringify(section.strategies),
          sizing: JSON.stringify({ ...defaultSizingSettings, ...section.sizing }),
        })
        .execute();
      await db
        .insertInto('deskLimits')
        .values({ companyId, version: 1, limits: JSON.stringify(limits) })
        .execute();
      await depositBankroll(change, section.bankroll);
      await notify(db, DESK_FREE_TOPIC);
      change.record('desk.open', {
        subject: 'desk:settings',
        data: { ...z.encode(sectionSchema, { ...section, limits }), source },
      });
    };
    return { warnings, apply };
  },
};
