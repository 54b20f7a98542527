import type { components } from './schema.d.ts';

/** openapi-fetch gives every tuple as a plain array. */
type Received<Value> = Value extends readonly (infer Item)[]
  ? Received<Item>[]
  : Value extends object
    ? { [Field in keyof Value]: Received<Value[Field]> }
    : Value;

export type Schemas = Received<components['schemas']>;

export type Agent = Schemas['Agent'];
export type Approval = Schemas['Approval'];
export type AuditEntry = Schemas['AuditEntry'];
export type Basket = Schemas['Basket'];
export type Company = Schemas['Company'];
export type Desk = Schemas['Desk'];
export type Diagnosis = Schemas['Diagnosis'];
export type Difference = Schemas['Difference'];
export type Fill = Schemas['Fill'];
export type Forecast = Schemas['Forecast'];
export type Funnel = Schemas['Funnel'];
export type Goal = Schemas['Goal'];
export type Heartbeat = Schemas['Heartbeat'];
export type Market = Schemas['Market'];
export type MarketDetail = Schemas['MarketDetail'];
export type Member = Schemas['Member'];
export type NewsItem = Schemas['NewsItem'];
export type Order = Schemas['Order'];
export type Person = Schemas['Person'];
export type Portfolio = Schemas['Portfolio'];
export type Proposal = Schemas['Proposal'];
export type Report = Schemas['Report'];
export type RiskReport = Schemas['RiskReport'];
export type Run = Schemas['Run'];
export type Scorecard = Schemas['Scorecard'];
export type Settlement = Schemas['Settlement'];
export type Signal = Schemas['Signal'];
export type Strategy = Schemas['Strategy'];
export type Ticket = Schemas['Ticket'];
export type Venue = Schemas['Venue'];
export type Verdict = Schemas['Verdict'];

/** A company that was made from the open one. */
export interface NewDesk {
  readonly companyId: string;
  readonly warnings: readonly string[];
}

export interface Page<Item> {
  readonly items: Item[];
  readonly nextCursor: string | null;
}

/** The most that the API gives in one page. */
export const PAGE_SIZE_MAX = 500;
