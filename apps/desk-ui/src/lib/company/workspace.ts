import { createContext } from 'svelte';
import { companyApi, companyUrl, dataOf, instanceApi, type CompanyApi } from '../api/client.ts';
import {
  PAGE_SIZE_MAX,
  type Approval,
  type Company,
  type Desk,
  type Person,
  type Venue,
} from '../api/types.ts';
import { Connection } from '../live/connection.svelte.ts';
import { LiveQuery } from '../live/query.svelte.ts';
import { isAble, type Ability } from './access.ts';

/** The open company, and what every one of its pages needs to know. Pages are shown once it `isReady`. */
export class Workspace {
  readonly id: string;
  readonly api: CompanyApi;
  readonly connection: Connection;
  readonly companyQuery: LiveQuery<Company>;
  readonly deskQuery: LiveQuery<Desk | null>;
  readonly meQuery: LiveQuery<Person>;
  /** None for a replay, or for a company that does not trade. */
  readonly venues: LiveQuery<Venue[]>;
  readonly waiting: LiveQuery<Approval[]>;

  constructor(companyId: string) {
    const api = companyApi(companyId);
    this.id = companyId;
    this.api = api;
    this.connection = new Connection(`${companyUrl(companyId)}/events`);
    this.companyQuery = new LiveQuery(['company', 'member', 'cost', 'approval'], () =>
      dataOf(instanceApi.GET('/api/v1/companies/{companyId}', { params: { path: { companyId } } })),
    );
    const trades = (): boolean | undefined => this.companyQuery.value?.sections.includes('desk');
    this.deskQuery = new LiveQuery(['desk'], async () => (trades() ? dataOf(api.GET('/desk')) : null), {
      key: trades,
    });
    this.meQuery = new LiveQuery(['person'], () => dataOf(instanceApi.GET('/api/v1/me')));
    const hasVenues = (): boolean => this.desk?.source === 'venues';
    this.venues = new LiveQuery(
      ['venue'],
      async () => (hasVenues() ? (await dataOf(api.GET('/venues'))).items : []),
      { key: hasVenues },
    );
    this.waiting = new LiveQuery(['approval'], async () => {
      const query = { status: 'pending', limit: PAGE_SIZE_MAX } as const;
      return (await dataOf(api.GET('/approvals', { params: { query } }))).items;
    });
  }

  get isReady(): boolean {
    if (this.companyQuery.value?.sections.includes('desk') && !this.desk) return false;
    return [this.companyQuery, this.deskQuery, this.meQuery].every(({ value }) => value !== undefined);
  }

  get company(): Company {
    return this.companyQuery.value!;
  }

  /** Null for a company that does not trade. */
  get desk(): Desk | null {
    return this.deskQuery.value ?? null;
  }

  get me(): Person {
    return this.meQuery.value!;
  }

  can(ability: Ability): boolean {
    return isAble(this.company.level, ability);
  }

  /** The address of one of the company's pages, such as `href('markets', id)`. */
  href(...segments: string[]): string {
    return ['/c', ...[this.id, ...segments].map(encodeURIComponent)].join('/');
  }
}

export const [useWorkspace, setWorkspace] = createContext<Workspace>();
