import type { z } from 'zod';
import type { Db } from '#base/database/database.ts';
import type { Core } from '../core.ts';
import type { Caller, PersonActor } from './actor.ts';
import type { Change } from './change.ts';
import type { Permission } from './permissions.ts';

/** A permission puts an action inside a company. The other two are for actions on the instance. */
export type Access = Permission | 'person' | 'operator';

type CallerWith<Given extends Access> = Given extends string | { agents: 'never' } ? PersonActor : Caller;

export interface Context<By extends Caller = Caller> {
  readonly core: Core;
  readonly db: Db;
  readonly companyId: string;
  readonly actor: By;
}

interface Definition<Input extends z.ZodObject, Output extends z.ZodType, Given extends Access> {
  readonly name: string;
  readonly summary: string;
  /** Such as `POST /tickets/:id/comments`, under the company's path when it has one. */
  readonly route: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} ${string}`;
  /** Answers 201. */
  readonly creates?: boolean;
  /** For the few that take more than the usual 2 MB. */
  readonly bodyBytesMax?: number;
  readonly access: Given;
  /** Offered to every agent that may use it. Each tool is paid for in every model call, so most actions are not. */
  readonly tool?: boolean;
  /** One flat object: the path's parameters with the query or the body. */
  readonly input: Input;
  readonly output: Output;
}

interface Query<Input extends z.ZodObject, Output extends z.ZodType, Given extends Access> extends Definition<
  Input,
  Output,
  Given
> {
  handler(context: Context<CallerWith<Given>>, input: z.output<Input>): Promise<z.output<Output>>;
}

interface Command<
  Input extends z.ZodObject,
  Output extends z.ZodType,
  Given extends Access,
> extends Definition<Input, Output, Given> {
  /** What the audit entry is about: `kind:id`, or only the kind when the id is the result's. */
  readonly subject: string | ((result: z.output<Output>, input: z.output<Input>) => string);
  handler(change: Change<CallerWith<Given>>, input: z.output<Input>): Promise<z.output<Output>>;
}

export type Action<Input extends z.ZodObject, Output extends z.ZodType> = Definition<Input, Output, Access> &
  (
    | {
        readonly kind: 'query' | 'handoff';
        handler(context: Context, input: z.output<Input>): Promise<z.output<Output>>;
      }
    | {
        readonly kind: 'command';
        subjectOf(result: z.output<Output>, input: z.output<Input>): string;
        handler(change: Change<Caller>, input: z.output<Input>): Promise<z.output<Output>>;
      }
  );

export type AnyAction = Action<z.ZodObject, z.ZodType>;

/** Reads, and changes nothing. */
export function defineQuery<Input extends z.ZodObject, Output extends z.ZodType, Given extends Access>(
  query: Query<Input, Output, Given>,
): Action<Input, Output> {
  return { ...query, kind: 'query' };
}

/** Runs in one transaction, which also audits it under its name and, given a `clientId`, makes it idempotent. */
export function defineCommand<Input extends z.ZodObject, Output extends z.ZodType, Given extends Access>({
  subject,
  ...command
}: Command<Input, Output, Given>): Action<Input, Output> {
  const subjectOf =
    typeof subject === 'string'
      ? (result: z.output<Output>): string => `${subject}:${(result as { id: string }).id}`
      : subject;
  return { ...command, kind: 'command', subjectOf };
}

/** For a change that must wait on something, and so cannot be one transaction. What makes the change audits it. */
export function defineHandoff<Input extends z.ZodObject, Output extends z.ZodType, Given extends Access>(
  handoff: Query<Input, Output, Given>,
): Action<Input, Output> {
  return { ...handoff, kind: 'handoff' };
}

export function routeOf(action: AnyAction): { method: string; path: string } {
  const [method = '', path = ''] = action.route.split(' ');
  const prefix = typeof action.access === 'string' ? '/api/v1' : '/api/v1/companies/:companyId';
  return { method, path: prefix + path.replace(/\/$/, '') };
}
