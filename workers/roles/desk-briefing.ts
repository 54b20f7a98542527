import { firstIdAt } from '#base/ids.ts';
import { formatPrice, formatSize } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { BriefingItem, BriefingSection } from '#core/briefing/section.ts';
import { marketTitleOf } from '#desk/market-data/market-title.ts';

const ITEMS_MAX = 15;
/** How far back a first run looks. */
const FIRST_LOOK_MS = 3_600_000;

/** The newest records of one kind, from an id on. */
type Arrivals = (company: InCompany, fromId: string) => Promise<BriefingItem[]>;

const linkedNews: Arrivals = async ({ db, companyId }, fromId) => {
  const rows = await db
    .selectFrom('news')
    .select(['id', 'headline', 'summary', 'source', 'markets'])
    .where('companyId', '=', companyId)
    .where('id', '>', fromId)
    .where((row) => row(row.fn('cardinality', ['markets']), '>', 0))
    .orderBy('id', 'desc')
    .limit(ITEMS_MAX)
    .execute();
  return rows.map(({ id, headline, summary, source, markets }) => ({
    source: `news ${id}`,
    text: `From ${source}, on ${markets.join(', ')}:\n${headline}\n${summary.slice(0, 600)}`,
  }));
};

const tradableForecasts: Arrivals = async ({ db, companyId }, fromId) => {
  const rows = await db
    .selectFrom('forecasts')
    .select(['id', 'market', 'strategy', 'probability', 'mid', 'reason', marketTitleOf('forecasts')])
    .where((row) => row.and({ companyId, shadow: false }))
    .where('id', '>', fromId)
    .orderBy('id', 'desc')
    .limit(ITEMS_MAX)
    .execute();
  return rows.map(({ id, market, marketTitle, strategy, probability, mid, reason }) => ({
    source: `forecast ${id}`,
    text:
      `${strategy} puts ${market} (${marketTitle}) at ${probability.toFixed(3)}, ` +
      `against a price of ${mid === null ? 'none' : formatPrice(mid)}. ${reason.slice(0, 400)}`,
  }));
};

const fills: Arrivals = async ({ db, companyId }, fromId) => {
  const rows = await db
    .selectFrom('fills')
    .select(['id', 'market', 'side', 'outcome', 'size', 'price', marketTitleOf('fills')])
    .where('companyId', '=', companyId)
    .where('id', '>', fromId)
    .orderBy('id', 'desc')
    .limit(ITEMS_MAX)
    .execute();
  return rows.map(({ id, market, marketTitle, side, outcome, size, price }) => ({
    source: `fill ${id}`,
    text: `${side} ${formatSize(size)} ${outcome} at ${formatPrice(price)} in ${market} (${marketTitle})`,
  }));
};

const arrivalsFor = new Map([
  ['research', linkedNews],
  ['trader', tradableForecasts],
  ['risk', fills],
]);

const from = (time: Date | undefined): string => firstIdAt(time ?? new Date(Date.now() - FIRST_LOOK_MS));

/** Saves a model the calls that it would make to learn why it woke. Each arrival wakes it, so no timer need look. */
export const deskSection: BriefingSection = {
  name: 'desk',
  title: 'New on the desk',
  read: async (context) => (await arrivalsFor.get(context.actor.role)?.(context, from(context.since))) ?? [],
};
