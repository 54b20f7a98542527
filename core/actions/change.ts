import type { Db } from '#base/database/database.ts';
import { appendToChains, type NewAuditEntry } from '../audit/chain.ts';
import type { Core } from '../core.ts';
import type { Actor, ActorRef } from './actor.ts';

interface Pending {
  readonly entries: NewAuditEntry[];
  readonly touched: [companyId: string, topic: string][];
  readonly afterCommit: (() => Promise<unknown> | void)[];
}

/** Subjects and causes are written `kind:id`, such as `ticket:0193…`. */
export interface Happening {
  readonly subject: string;
  /** In wire form: amounts are decimal strings. */
  readonly data?: unknown;
  /** Defaults to the acting agent's run. */
  readonly cause?: string | null;
  /** Who it was done for, when the system does it at their request. */
  readonly by?: ActorRef;
}

/** One transaction in one company, by one actor. What it records joins the audit chain as it commits. */
export class Change<By extends Actor = Actor> {
  readonly core: Core;
  readonly db: Db;
  readonly companyId: string;
  readonly actor: By;
  readonly #pending: Pending;

  constructor(core: Core, db: Db, companyId: string, actor: By, pending: Pending) {
    this.core = core;
    this.db = db;
    this.companyId = companyId;
    this.actor = actor;
    this.#pending = pending;
  }

  record(action: string, { subject, data = {}, cause, by = this.actor }: Happening): void {
    this.#pending.entries.push({
      chainId: this.companyId,
      at: new Date(),
      actorKind: by.kind,
      actorId: by.id,
      actorName: by.name,
      action,
      subject,
      cause: cause ?? (this.actor.kind === 'agent' ? `run:${this.actor.runId}` : null),
      data: JSON.stringify(data),
    });
    this.touch(subject.slice(0, subject.indexOf(':')));
    this.touch('audit');
  }

  /** Records what the rest of this change followed from, so that the trail reads cause before effect. */
  recordFirst(action: string, happening: Happening): void {
    this.record(action, happening);
    this.#pending.entries.unshift(...this.#pending.entries.splice(-1));
  }

  /** Tells open pages of a change that is not audit data, such as a price. */
  touch(topic: string): void {
    this.#pending.touched.push([this.companyId, topic]);
  }

  /** For what lies outside the database. It is not awaited and may fail, so a sweeper must be able to redo it. */
  afterCommit(effect: () => Promise<unknown> | void): void {
    this.#pending.afterCommit.push(effect);
  }

  /** The same transaction, carried on in another company, such as one that it has just created. */
  within(companyId: string): Change<By> {
    return new Change(this.core, this.db, companyId, this.actor, this.#pending);
  }
}

export async function makeChange<By extends Actor, Result>(
  core: Core,
  companyId: string,
  actor: By,
  work: (change: Change<By>) => Promise<Result>,
): Promise<Result> {
  const pending: Pending = { entries: [], touched: [], afterCommit: [] };
  const result = await core.db.transaction().execute(async (transaction) => {
    const outcome = await work(new Change(core, transaction, companyId, actor, pending));
    await appendToChains(transaction, pending.entries);
    return outcome;
  });

  for (const [company, touched] of Map.groupBy(pending.touched, ([touchedId]) => touchedId)) {
    core.live.publish(
      company,
      touched.map(([, topic]) => topic),
    );
  }
  for (const effect of pending.afterCommit) {
    Promise.try(effect).catch((error: unknown) =>
      core.log.warn({ err: error }, 'a step after a commit failed'),
    );
  }
  return result;
}
