import { Rejection, type Route } from '../../common/routes.ts';
import type { Wire } from '../account-views.ts';
import type { Market, Venue } from '../state.ts';
import { gammaEvent, gammaMarket, seriesOf, tagOf, type Label } from './gamma-views.ts';
import { get, pageOf, wholeNumber } from './requests.ts';

const LIMIT_USUAL = 20;
const OFFSET_MAX = 2_000;

/** A market or an event, with a market that stands for it in filters. */
interface Row {
  readonly market: Market;
  readonly view: Wire;
}

/** By parameter: a row passes if one of its values is asked for. Any other parameter is ignored. */
type Filters = Readonly<Record<string, (row: Row) => readonly unknown[]>>;

const sharedFilters: Filters = {
  id: ({ view }) => [view.id],
  slug: ({ view }) => [view.slug],
  active: ({ view }) => [view.active],
  closed: ({ view }) => [view.closed],
  version: ({ market }) => [market.version],
  tag_id: ({ market }) => [tagOf(market).id],
};
const marketFilters: Filters = {
  ...sharedFilters,
  condition_ids: ({ market }) => [market.conditionId],
  clob_token_ids: ({ market }) => Object.values(market.tokens),
};
const eventFilters: Filters = {
  ...sharedFilters,
  tag_slug: ({ market }) => [tagOf(market).slug],
  series_id: ({ market }) => [seriesOf(market).id],
};

/** By the stem of a `_min` and a `_max` parameter: the field they bound. */
const marketRanges = { volume_num: 'volumeNum', liquidity_num: 'liquidityNum', end_date: 'endDate' };
const eventRanges = { volume: 'volume', liquidity: 'liquidity', end_date: 'endDate' };

function invalid(error: string): Rejection {
  return new Rejection(422, { type: 'validation error', error });
}

function magnitudeOf(value: unknown): number {
  return Number.isNaN(Number(value)) ? Date.parse(String(value)) : Number(value);
}

function select(
  rows: readonly Row[],
  query: URLSearchParams,
  filters: Filters,
  ranges: Record<string, string>,
): Wire[] {
  if (!query.has('version')) query.set('version', 'v1');
  const passes = (row: Row): boolean =>
    Object.entries(filters).every(
      ([name, valuesOf]) => !query.has(name) || valuesOf(row).some((value) => query.has(name, String(value))),
    );
  const isInRange = (view: Wire): boolean =>
    Object.entries(ranges).every(
      ([stem, field]) =>
        magnitudeOf(view[field]) >= magnitudeOf(query.get(`${stem}_min`) ?? -Infinity) &&
        magnitudeOf(view[field]) <= magnitudeOf(query.get(`${stem}_max`) ?? Infinity),
    );
  const views = rows.filter((row) => passes(row) && isInRange(row.view)).map(({ view }) => view);
  const order = query.get('order')?.split(',')[0];
  if (!order) return views;
  if (order.includes('_')) throw invalid('order fields are not valid');
  const sign = query.get('ascending') === 'false' ? -1 : 1;
  return views.toSorted((a, b) => sign * (magnitudeOf(a[order]) - magnitudeOf(b[order])));
}

export function gammaRoutes({ state, conditions }: Venue): Route[] {
  const markets = (): Market[] => Object.values(state.markets);
  const byEvent = (): Map<string, Market[]> => Map.groupBy(markets(), ({ script }) => script.eventKey);
  const marketRows = (query: URLSearchParams): Row[] => {
    const events = byEvent();
    return markets().map((market) => ({
      market,
      view: {
        ...gammaMarket(market),
        events: [gammaEvent(events.get(market.script.eventKey)!)],
        ...(query.get('include_tag') === 'true' && { tags: [tagOf(market)] }),
      },
    }));
  };
  const eventRows = (): Row[] =>
    [...byEvent().values()].map((members) => ({
      market: members[0]!,
      view: { ...gammaEvent(members), markets: members.map(gammaMarket), tags: [tagOf(members[0]!)] },
    }));
  const listMarkets = (query: URLSearchParams): Wire[] => {
    if (!query.has('closed')) query.set('closed', 'false');
    return select(marketRows(query), query, marketFilters, marketRanges);
  };
  const listEvents = (query: URLSearchParams): Wire[] =>
    select(eventRows(), query, eventFilters, eventRanges);
  const labels = (labelOf: (market: Market) => Label): Wire[] => [
    ...new Map(markets().map((market) => [labelOf(market).id, { ...labelOf(market) }])).values(),
  ];
  const allSeries = (): Wire[] =>
    labels(seriesOf).map((series) => ({
      ...series,
      events: [...byEvent().values()].filter(([first]) => seriesOf(first!).id === series.id).map(gammaEvent),
    }));

  const limitOf = (query: URLSearchParams): number =>
    Math.min(wholeNumber(query, 'limit') || LIMIT_USUAL, conditions.pageSizeMax);
  const keyset = (name: string, list: (query: URLSearchParams) => Wire[]): Route =>
    get(`/gamma/${name}/keyset`, ({ query }) => {
      if (query.has('offset')) throw invalid('offset is not allowed on keyset endpoints');
      const { rows, next } = pageOf(list(query), query.get('after_cursor'), limitOf(query));
      return { [name]: rows, next_cursor: next };
    });
  type Reader = (query: URLSearchParams) => Wire[];
  const collection = (
    name: string,
    all: Reader,
    list: Reader = (query) => bySlug(all(query), query),
  ): Route[] => [
    get(`/gamma/${name}`, ({ query }) => {
      const offset = wholeNumber(query, 'offset') ?? 0;
      if (offset > OFFSET_MAX) throw invalid(`offset too large, use /${name}/keyset for deeper pagination`);
      return list(query).slice(offset, offset + limitOf(query));
    }),
    get(`/gamma/${name}/slug/:slug`, ({ query, params }) => one(all(query), 'slug', params.slug)),
    get(`/gamma/${name}/:id`, ({ query, params }) => one(all(query), 'id', params.id)),
  ];
  return [
    keyset('markets', listMarkets),
    keyset('events', listEvents),
    ...collection('markets', (query) => marketRows(query).map(({ view }) => view), listMarkets),
    ...collection('events', () => eventRows().map(({ view }) => view), listEvents),
    ...collection('tags', () => labels(tagOf)),
    ...collection('series', allSeries),
  ];
}

function bySlug(views: readonly Wire[], query: URLSearchParams): Wire[] {
  return views.filter(({ slug }) => !query.has('slug') || query.has('slug', String(slug)));
}

function one(views: readonly Wire[], field: 'id' | 'slug', value: string | undefined): Wire {
  const view = views.find((each) => each[field] === value);
  if (!view) throw new Rejection(404, { type: 'not found error', error: `${field} not found` });
  return view;
}
