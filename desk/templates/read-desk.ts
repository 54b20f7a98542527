import { z } from 'zod';
import { mulDiv, ONE, type Cash } from '#base/money/index.ts';
import { DEFAULT_PRACTICE_SEED, DEFAULT_PRACTICE_SPEED } from '#connectors/practice/index.ts';
import { cashInput, requiredText } from '#core/actions/fields.ts';
import { invalidField } from '#core/actions/validate.ts';
import { readPart } from '#core/templates/read-part.ts';
import { venues, type Venue } from '#markets/venues.ts';
import { defaultGuards, defaultLimits, RiskState, type Posting } from '#risk/index.ts';
import { defaultSizingSettings, executions } from '#strategies/trading/settings.ts';
import { builtInManifest, builtInNames, editionOf } from '../strategies/edition.ts';
import { SOURCE_BYTES_MAX } from '../strategies/load-file.ts';
import { strategyName } from '../strategies/manifest.ts';
import { paramsSchema } from '../strategies/view.ts';
import { defaultFilters } from '../venues/default-selection.ts';
import { settingsSchema, type VenueSettings } from '../venues/venue.ts';
import { limitsSchema, sizingSchema, speed, type FeedSource } from '../desks/desk.ts';
import type { NewDesk, NewVenue } from '../desks/open-desk.ts';

const strategyEntry = z
  .strictObject({
    name: strategyName,
    source: requiredText(SOURCE_BYTES_MAX)
      .optional()
      .describe('The file of a plug-in, which must give itself this name.'),
    execution: z.enum(executions).default('take'),
    capital: cashInput.optional(),
    params: paramsSchema.default({}),
  })
  .refine(({ name, source }) => builtInNames.includes(name) === (source === undefined), {
    path: ['name'],
    error: `must be one of ${builtInNames.join(', ')}, or another name with a source`,
  });

export const sectionSchema = z.strictObject({
  mode: z
    .enum(['replay', 'paper'], 'must be replay or paper: only going live makes a live desk')
    .default('replay'),
  bankroll: cashInput.refine((amount) => amount >= ONE, 'must be at least 1'),
  limits: limitsSchema.partial().default({}),
  sizing: sizingSchema.partial().default({}),
  strategies: z
    .array(strategyEntry)
    .refine(
      (all) => new Set(all.map((each) => each.name)).size === all.length,
      'may name a strategy only once',
    )
    .default([]),
  venues: z.partialRecord(z.enum(venues), settingsSchema.partial()).default({}),
  recordings: z.array(requiredText(4_096)).min(1).max(10_000).optional(),
  map: z.record(z.string().max(100), z.string().max(300)).optional(),
  seed: z.int().optional(),
  speed: speed.optional(),
});

type Section = z.output<typeof sectionSchema>;

async function sourceOf(section: Section): Promise<{ source: FeedSource; warnings: string[] }> {
  const { mode, recordings, map, seed } = section;
  if (map && !recordings) throw invalidField('desk.map', 'is for recordings, and this desk has none');
  if (mode === 'paper') {
    const misplaced = (['recordings', 'seed', 'speed'] as const).find(
      (field) => section[field] !== undefined,
    );
    if (misplaced)
      throw invalidField(`desk.${misplaced}`, 'is for a replay, and a paper desk follows live prices');
    return { source: { kind: 'venues' }, warnings: [] };
  }
  if (recordings === undefined) {
    const startMs = Date.now() - (Date.now() % 60_000);
    return { source: { kind: 'practice', seed: seed ?? DEFAULT_PRACTICE_SEED, startMs }, warnings: [] };
  }
  if (seed !== undefined)
    throw invalidField('desk.seed', 'is for the practice markets, and this desk has recordings');
  const { fingerprintOf, inspectRecordings } = await import('#connectors/recordings/index.ts');
  const { files, warnings } = await inspectRecordings(recordings, { map });
  return { source: { kind: 'recordings', files, map, fingerprint: await fingerprintOf(files) }, warnings };
}

function venuesOf(section: Section): NewVenue[] {
  return venues.map((venue) => {
    const given = section.venues[venue];
    const defaults: VenueSettings = {
      use: 'trade',
      endpoint: 'production',
      simulated: false,
      watchlist: [],
      filters: given?.watchlist ? [] : [...defaultFilters[venue]],
    };
    if (given?.endpoint === 'demo' && venue !== 'kalshi')
      throw invalidField(`desk.venues.${venue}.endpoint`, 'only Kalshi has a demo');
    return { venue, settings: { ...defaults, ...given } };
  });
}

function splitEvenly(bankroll: Cash, among: readonly Venue[]): Posting[] {
  const risk = new RiskState();
  return among.flatMap((venue, index) =>
    risk.deposit(venue, mulDiv(bankroll, index + 1, among.length, 'down') - risk.cash()),
  );
}

/** The desk that a template's section describes, and the plug-ins that it is to get later. */
export async function readDeskSection(
  given: unknown,
): Promise<{ desk: NewDesk; plugIns: Section['strategies']; warnings: string[] }> {
  const section = readPart(sectionSchema, given, ['desk']);
  const { mode, bankroll } = section;
  const roster = section.strategies.flatMap((each, index) =>
    each.source === undefined
      ? editionOf(builtInManifest(each.name)!, null, each.params, `desk.strategies[${index}].params`)
      : [],
  );
  const strategies = section.strategies
    .filter(({ capital, source }) => capital !== 0 && source === undefined)
    .map(({ params: _params, ...funded }) => funded);
  const { source, warnings } = await sourceOf(section);
  const connected = mode === 'paper' ? venuesOf(section) : [];
  const traded = connected.filter(({ settings }) => settings.use === 'trade').map(({ venue }) => venue);
  const desk = {
    ...{ mode, source, bankroll, strategies, roster },
    speed: section.speed ?? (source.kind === 'practice' ? DEFAULT_PRACTICE_SPEED : 1),
    limits: { ...defaultLimits, ...defaultGuards, ...section.limits },
    sizing: { ...defaultSizingSettings, ...section.sizing },
    venues: connected,
    opening: splitEvenly(bankroll, traded.length > 0 ? traded : venues),
  };
  return { desk, plugIns: section.strategies.filter((each) => each.source !== undefined), warnings };
}
