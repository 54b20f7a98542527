import { addAbortListener } from 'node:events';
import { messageOf, Refusal } from '#base/errors.ts';
import type { AgentActor } from '../actions/actor.ts';
import type { Reservation } from '../budgets/budget.ts';
import { tokensIn } from '../budgets/cost.ts';
import type { Core } from '../core.ts';
import { holdRun } from '../runs/run-tokens.ts';
import { admit } from './admit.ts';
import type { Reading } from './dialects/dialect.ts';
import { modelOfRun, readPricedModel, type ModelName } from './models.ts';
import { costOf, worstCaseOf, type Price } from './price.ts';
import type { Provider } from './providers.ts';
import { refusalResponse } from './refusals.ts';
import { parseFields, relayStream } from './relay.ts';
import { COUNT_PATH, readRequest, type ModelRequest } from './request.ts';
import { hold, inFull, type Charge } from './settle.ts';
import { openUpstream, passOn, readWhole, type Upstream } from './upstream.ts';

/** A proxy's answers when the provider behind it may have done the work. Any other error is not charged for. */
const UNCERTAIN_STATUSES = new Set([502, 504, 520, 524]);

interface Call {
  readonly request: ModelRequest;
  readonly provider: Provider;
  readonly price: Price;
  readonly upstream: Upstream;
  readonly reservation: Reservation;
  readonly outputTokens: number;
  readonly signal: AbortSignal;
}

function chargeFor({ price, reservation, outputTokens }: Call, { usage: known, isFinal }: Reading): Charge {
  if (!known) return inFull(reservation, 'The provider did not say what the call used');
  const usage = isFinal ? known : { ...known, output: Math.max(known.output, outputTokens) };
  const description = isFinal ? '' : 'The reply broke off';
  return { amount: costOf(usage, price), tokens: tokensIn(usage), usage, estimated: !isFinal, description };
}

const providerFailed = ({ name }: Provider, error: unknown): Response =>
  refusalResponse('provider_failed', `The provider ${name} failed. ${messageOf(error)}`);

/** Every way out of here settles the reservation. */
async function makeCall(core: Core, call: Call): Promise<Response> {
  const { request, provider, upstream, reservation, signal } = call;
  const { dialect, fields } = request;
  const settle = hold(core, reservation);
  const book = (reading: Reading): Promise<void> => settle(chargeFor(call, reading));
  let mayBeCharged = false;
  try {
    signal.throwIfAborted();
    const sent = dialect.prepare(fields, call.outputTokens, provider.kind);
    const reply = await upstream.post(dialect.path, sent, () => (mayBeCharged = true));
    const status = reply.statusCode ?? 0;
    if (status === 200 && reply.headers['content-type']?.toLowerCase().startsWith('text/event-stream'))
      return passOn(
        reply,
        relayStream(reply, { dialect, request: fields, book, redact: upstream.redact, signal }),
      );

    mayBeCharged = status < 300 || UNCERTAIN_STATUSES.has(status);
    const text = await readWhole(reply, upstream);
    if (mayBeCharged) await book({ usage: dialect.usageOf(parseFields(text)), isFinal: true });
    else await settle(undefined);
    return passOn(reply, text);
  } catch (error) {
    await settle(mayBeCharged ? inFull(reservation, 'No whole reply came') : undefined);
    return providerFailed(provider, error);
  }
}

async function allowedModel(core: Core, actor: AgentActor, { fields }: ModelRequest): Promise<ModelName> {
  const name = await modelOfRun(core.db, actor);
  if (!name) throw new Refusal('forbidden', `The runtime of ${actor.name} names no provider and model.`);
  if (fields.model !== name.model)
    throw new Refusal('forbidden', `${actor.name} may call only the model "${name.model}".`);
  return name;
}

async function countTokens(
  provider: Provider,
  upstream: Upstream,
  { path, fields }: ModelRequest,
): Promise<Response> {
  try {
    const reply = await upstream.post(path, fields);
    return passOn(reply, await readWhole(reply, upstream));
  } catch (error) {
    return providerFailed(provider, error);
  }
}

async function meter(core: Core, actor: AgentActor, given: Request, signal: AbortSignal): Promise<Response> {
  const request = readRequest(given.method, new URL(given.url).pathname, await given.text());
  const context = { core, db: core.db, companyId: actor.companyId };
  const name = await allowedModel(core, actor, request);
  const { provider, price } = await readPricedModel(context, name);
  if (!request.dialect.kinds.includes(provider.kind))
    throw new Refusal(
      'invalid_input',
      `${provider.name} is of the kind ${provider.kind}, which has no ${request.path}.`,
    );
  const upstream = await openUpstream(context, provider, given.headers);
  if (request.path === COUNT_PATH) {
    await holdRun(core.db, actor);
    return countTokens(provider, upstream, request);
  }

  const { input, outputTokens, outputTokensMin } = request;
  const wanted = { ...name, worstCase: worstCaseOf(input, price), outputTokens, outputTokensMin };
  const verdict = await admit(core, actor, wanted, signal);
  if (verdict.kind === 'exhausted') return refusalResponse('budget_spent', verdict.reason);
  return makeCall(core, { ...verdict, request, provider, price, upstream, signal });
}

/**
 * A run's way to its model: it reserves a call's worst case, adds the real key, and books the true cost. The host
 * and key that it is given are ignored. Aborting frees the caller, while a call that has left is still read and booked.
 */
export function meteredFetch(core: Core, actor: AgentActor): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    // A request's own signal follows the caller's only for as long as the request is kept.
    const signal = init?.signal ?? request.signal;
    const { promise: aborted, reject } = Promise.withResolvers<never>();
    using stack = new DisposableStack();
    stack.use(addAbortListener(signal, () => reject(signal.reason)));
    try {
      return await Promise.race([meter(core, actor, request, signal), aborted]);
    } catch (error) {
      if (error instanceof Refusal && !signal.aborted) return refusalResponse(error.code, error.message);
      throw error;
    }
  };
}
