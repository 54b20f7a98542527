import { listGames, priceOf, readOdds } from '#connectors/odds/index.ts';
import type { OddsAccess, OddsQuery, OddsReply } from '#connectors/odds/index.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Core } from '#core/core.ts';
import { readSecret } from '#core/secrets/secrets.ts';
import { kindOf } from '#strategies/sportsbooks/pick.ts';
import {
  bookCredits,
  creditsThisMonth,
  nextReadingAtMs,
  reserveCredits,
  whyUnaffordable,
} from './credits.ts';
import { forgetOld, forgetUnlisted, matchMarkets, readComingMatches, storeGames } from './games.ts';
import { publishConsensus } from './publish.ts';
import { lockSource, ODDS_KEY_NAME, oddsReader, updateSource, whyBarred, type OddsSource } from './source.ts';
import { askForHedges } from './wanted-bets.ts';

const LIST_EVERY_MS = 15 * 60_000;

/** Only what some market needs is paid for. */
export async function queriesFor(
  company: InCompany,
  { bookmakers }: Pick<OddsSource, 'bookmakers'>,
): Promise<OddsQuery[]> {
  const bySport = Map.groupBy(await readComingMatches(company), ({ game }) => game.sport);
  return [...bySport].map(([sport, matches]) => ({
    sport,
    kinds: [...new Set(matches.map(({ pick }) => kindOf(pick)))],
    bookmakers,
  }));
}

export const priceOfAll = (queries: readonly OddsQuery[]): number =>
  queries.reduce((sum, query) => sum + priceOf(query), 0);

/** Lists a desk's games, matches its markets and reads their odds, each as far as it is due. No transaction spans a call. */
export class Round {
  readonly #core: Core;
  readonly #companyId: string;
  readonly #signal: AbortSignal;

  constructor(core: Core, companyId: string, signal: AbortSignal) {
    this.#core = core;
    this.#companyId = companyId;
    this.#signal = signal;
  }

  /** `now` does not wait for the pace, but still keeps within the budget. */
  async run({ now }: { now: boolean }): Promise<void> {
    await this.#list(now);
    const queries = await this.#locked(async (change, source) => {
      await forgetOld(change, source.sports);
      await matchMarkets(change);
      return this.#claimReading(change, source, now);
    });
    const problems: string[] = [];
    for (const query of queries) problems.push(...(await this.#read(query)));
    await this.#locked(async (change, source) => {
      if (queries.length > 0) await updateSource(change, { readingProblem: problems[0] ?? null });
      await publishConsensus(change, source);
      await askForHedges(change, source);
    });
  }

  #locked<Result>(work: (change: Change, source: OddsSource) => Promise<Result>): Promise<Result> {
    return makeChange(this.#core, this.#companyId, oddsReader, async (change) =>
      work(change, await lockSource(change)),
    );
  }

  /** Under the lock, so that a key never goes to any address but the one that it was given for. */
  async #accessIn(change: Change, { endpoint }: OddsSource): Promise<OddsAccess | undefined> {
    if (this.#signal.aborted || (await whyBarred(change, endpoint))) return undefined;
    const secret = await readSecret(change, ODDS_KEY_NAME);
    return secret && { endpoint, key: secret.value as string, signal: this.#signal };
  }

  async #list(now: boolean): Promise<void> {
    const due = await this.#locked(async (change, source) => {
      const isDue =
        now || source.listingProblem !== null || Date.now() >= source.listedAt.getTime() + LIST_EVERY_MS;
      // Should the provider charge for listings, they too must stop.
      const mayList = isDue && (await creditsThisMonth(change)).used <= source.monthlyCredits;
      const access = mayList ? await this.#accessIn(change, source) : undefined;
      return access && { access, sports: source.sports };
    });
    if (!due) return;
    const problems: string[] = [];
    for (const sport of due.sports) {
      const reply = await listGames(due.access, sport);
      if (this.#signal.aborted) return;
      if ('problem' in reply) problems.push(reply.problem);
      await this.#locked(async (change) => {
        // It is meant to be free, but the provider has the last word.
        if (reply.cost) await bookCredits(change, await reserveCredits(change, reply.cost), reply.cost);
        await notePlan(change, reply);
        if ('problem' in reply) return;
        await storeGames(change, sport, reply.games);
        await forgetUnlisted(change, sport, reply.games);
      });
    }
    await this.#locked((change) =>
      updateSource(change, { listedAt: new Date(), listingProblem: problems[0] ?? null }),
    );
  }

  async #claimReading(change: Change, source: OddsSource, now: boolean): Promise<OddsQuery[]> {
    const queries = await queriesFor(change, source);
    if (queries.length === 0 || !(await this.#accessIn(change, source))) return [];
    const { used } = await creditsThisMonth(change);
    const nowMs = Date.now();
    if (!now && nowMs < nextReadingAtMs(source, { used, price: priceOfAll(queries), nowMs })) return [];
    await updateSource(change, { readAt: new Date(nowMs) });
    return queries;
  }

  /** Gives its problem, if it had one. */
  async #read(query: OddsQuery): Promise<string[]> {
    const call = await this.#locked(async (change, source) => {
      const access = await this.#accessIn(change, source);
      const refusal = whyUnaffordable(source, (await creditsThisMonth(change)).used, priceOf(query));
      return access && !refusal ? { access, id: await reserveCredits(change, priceOf(query)) } : undefined;
    });
    if (!call) return [];
    const reply = await readOdds(call.access, query);
    const readAt = new Date();
    await this.#locked(async (change) => {
      if (reply.cost !== undefined) await bookCredits(change, call.id, reply.cost);
      await notePlan(change, reply);
      if ('games' in reply) await storeGames(change, query.sport, reply.games, readAt);
    });
    return 'problem' in reply ? [reply.problem] : [];
  }
}

async function notePlan(change: Change, { creditsLeft }: OddsReply): Promise<void> {
  if (creditsLeft !== undefined) await updateSource(change, { planCreditsLeft: creditsLeft });
}
