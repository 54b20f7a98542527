import { byId, dataOf, type CompanyApi } from '../api/client.ts';
import type { Forecast, NewsItem, Proposal, Signal, Verdict } from '../api/types.ts';

/** What a held order rests on, back to the news. None of it changes once it is asked. */
export interface Grounds {
  readonly proposal: Proposal;
  /** The one that held it. */
  readonly verdict: Verdict;
  readonly forecast: Forecast | null;
  readonly signal: Signal | null;
  readonly news: NewsItem | null;
}

export async function readGrounds(api: CompanyApi, proposalId: string): Promise<Grounds> {
  const { proposal, forecast, signal, news } = await dataOf(
    api.GET('/proposals/{id}/replay', byId(proposalId)),
  );
  return { proposal, verdict: proposal.verdicts[0]!, forecast, signal, news };
}
