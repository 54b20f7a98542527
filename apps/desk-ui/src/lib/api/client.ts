import createClient, { type Client } from 'openapi-fetch';
import { goto } from '$app/navigation';
import { announceEverything } from '../live/changes.ts';
import { fetchNotingOutage } from './database.svelte.ts';
import { Failure } from './failure.ts';
import type { components, paths } from './schema.d.ts';

const ANSWER_WAIT_MS = 30_000;

type WithoutCompanyId<Operation> = Operation extends { parameters: { path: infer InPath } }
  ? Omit<Operation, 'parameters'> & {
      parameters: Omit<Operation['parameters'], 'path'> &
        (keyof InPath extends 'companyId' ? { path?: never } : { path: Omit<InPath, 'companyId'> });
    }
  : Operation;

type CompanyPaths = {
  [Path in keyof paths as Path extends `/api/v1/companies/{companyId}${infer Rest}` ? Rest : never]: {
    [Method in keyof paths[Path]]: WithoutCompanyId<paths[Path][Method]>;
  };
};

export type CompanyApi = Client<CompanyPaths>;

/** It comes back to this page afterwards, so that an alert's link still leads to its card. */
export async function showSignIn(): Promise<void> {
  const { pathname, search } = location;
  if (pathname === '/sign-in') return;
  const query = pathname === '/' ? '' : `?${new URLSearchParams({ next: pathname + search }).toString()}`;
  await goto(`/sign-in${query}`, { replace: true });
}

async function send(request: Request): Promise<Response> {
  const response = await fetchNotingOutage(request, AbortSignal.timeout(ANSWER_WAIT_MS));
  if (response.status === 401) await showSignIn();
  // A person's own change shows at once, even when the live stream is down or does not carry it.
  else if (request.method !== 'GET') announceEverything();
  return response;
}

export const instanceApi = createClient<paths>({ fetch: send });

/** For signing in and out, where a 401 is an answer, and there may be nothing that can be read again. */
export const sessionApi = createClient<paths>();

export function companyUrl(companyId: string): string {
  return `/api/v1/companies/${encodeURIComponent(companyId)}`;
}

export function companyApi(companyId: string): CompanyApi {
  return createClient<CompanyPaths>({ baseUrl: companyUrl(companyId), fetch: send });
}

interface Reply<Data> {
  readonly data?: Data;
  /** A proxy in front of the server may answer with anything. */
  readonly error?: Partial<components['schemas']['Error']>;
  readonly response: Response;
}

/** The reply's data. Anything else is thrown as a `Failure`. */
export async function dataOf<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const { data, error, response } = await request.catch((): never => {
    throw new Failure('Vigil did not answer.');
  });
  if (response.ok) return data as Data;
  throw new Failure(
    error?.error?.message ?? `Vigil answered with status ${response.status}.`,
    response.status,
  );
}

/** The options for a route that names one record. */
export function byId(id: string): { params: { path: { id: string } } } {
  return { params: { path: { id } } };
}
