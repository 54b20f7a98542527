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
  const proposal = await dataOf(api.GET('/proposals/{id}', byId(proposalId)));
  const { forecastId, verdicts } = proposal;
  const forecast = forecastId ? await dataOf(api.GET('/forecasts/{id}', byId(forecastId))) : null;
  const signal = forecast?.signalId ? await dataOf(api.GET('/signals/{id}', byId(forecast.signalId))) : null;
  const news = signal?.newsId ? await dataOf(api.GET('/news/{id}', byId(signal.newsId))) : null;
  return { proposal, verdict: verdicts[0]!, forecast, signal, news };
}
