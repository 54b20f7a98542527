import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { answerOrFault, TEXT_LENGTH_MAX } from '#strategies/pricing/answer.ts';
import type { Known } from '#strategies/pricing/input.ts';
import { pricingFailure, type PricingResult } from '#strategies/pricing/run.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import { oneLine } from '#strategies/wording.ts';
import { manifestSchema, type Manifest } from '../manifest.ts';
import { DELAY_MS_MAX, DELAY_WINDOW_MS, Delays, PROMPT_MS } from './delays.ts';
import { GuestFault, GuestProcess } from './guest-process.ts';

const LOAD_WAIT_MS = 15_000;
const PRICE_WAIT_MS = 5_000;

const TOO_SLOW =
  `is too slow. What its prices take beyond ${PROMPT_MS} ms each came to over ${DELAY_MS_MAX / 1_000} s ` +
  `in ${DELAY_WINDOW_MS / 60_000} minutes, and the other strategies wait for it.`;

/** Only time in which this process had nothing else to do, so that a busy server is not blamed on the strategy. */
const waitedMs = (): number => performance.eventLoopUtilization().idle;

const line = z.string().transform((text) => oneLine(text, TEXT_LENGTH_MAX));
// Postgres cannot store these in JSON.
const isStorable = (value: unknown): boolean => !/\\u(0000|d[89a-f])/.test(JSON.stringify(value));
const loadReply = z.union([
  z.object({ manifest: manifestSchema.refine(isStorable) }),
  z.object({ fault: line }),
]);
const priceReply = z.union([
  z.object({ kind: z.literal('error'), code: z.enum(['threw', 'bad_answer', 'hung']), message: line }),
  z.object({ forecast: z.unknown().optional(), basket: z.unknown().optional() }),
]);

/** A strategy's source, and the confined process that runs it. That is started again if it has ended. */
export class PlugIn {
  readonly #dataDir: string;
  readonly #source: string;
  readonly #delays = new Delays();
  #guest: GuestProcess | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(dataDir: string, source: string) {
    this.#dataDir = dataDir;
    this.#source = source;
  }

  /** Refuses with `invalid_input` when the source is at fault. */
  async load(): Promise<Manifest> {
    this.#guest = await GuestProcess.start(this.#dataDir);
    if (this.#isClosed) this.#guest.stop();
    const reply = await this.#guest.ask({ source: this.#source }, LOAD_WAIT_MS).then(
      (given) =>
        loadReply.safeParse(given).data ?? {
          fault: 'The strategy describes itself in text that cannot be stored.',
        },
      (fault: GuestFault) => ({ fault: `While loading, the strategy ${fault.message}` }),
    );
    if ('manifest' in reply) return reply.manifest;
    this.#guest.stop();
    throw new Refusal('invalid_input', reply.fault);
  }

  /** Throws only for what is not the strategy's fault. */
  price(name: string, known: Known, params: ParameterValues): Promise<PricingResult> {
    const result = this.#turn
      .then(() => this.#priceNow(name, known, params))
      .catch((error: unknown) => {
        if (this.#isClosed) throw new Refusal('unavailable', 'Its process was stopped.');
        if (error instanceof GuestFault) return pricingFailure(name, known, error.code, error.message);
        if (!(error instanceof Refusal && error.code === 'invalid_input')) throw error;
        return pricingFailure(name, known, 'crashed', `did not start. ${error.message}`);
      });
    this.#turn = result.catch(() => undefined);
    return result;
  }

  close(): void {
    this.#isClosed = true;
    this.#guest?.stop();
  }

  async #priceNow(name: string, known: Known, params: ParameterValues): Promise<PricingResult> {
    const beforeMs = waitedMs();
    if (!this.#guest?.isAlive) await this.load();
    const reply = priceReply.safeParse(await this.#guest!.ask({ known, params }, PRICE_WAIT_MS)).data;
    if (reply && 'kind' in reply) return reply;
    if (this.#delays.exceedWith(waitedMs() - beforeMs, performance.now()))
      return pricingFailure(name, known, 'hung', TOO_SLOW);
    const answer = reply ? answerOrFault(reply.forecast ?? reply.basket, known) : 'gave no readable answer.';
    return typeof answer === 'string' ? pricingFailure(name, known, 'bad_answer', answer) : answer;
  }
}
