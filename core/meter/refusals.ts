import type { RefusalCode } from '#base/errors.ts';

/** Present on what the meter answers itself, and never on what a provider answered. */
const REFUSAL_HEADER = 'vigil-refusal';

type Code = RefusalCode | 'budget_spent' | 'provider_failed' | 'internal';

const answers: Record<Code, [status: number, type: string]> = {
  invalid_input: [400, 'invalid_request_error'],
  unauthenticated: [401, 'authentication_error'],
  budget_spent: [402, 'billing_error'],
  forbidden: [403, 'permission_error'],
  not_found: [404, 'not_found_error'],
  // Clients take a 409 as worth another try.
  conflict: [400, 'invalid_request_error'],
  too_large: [413, 'request_too_large'],
  too_many: [429, 'rate_limit_error'],
  internal: [500, 'api_error'],
  provider_failed: [502, 'api_error'],
  unavailable: [503, 'api_error'],
};

/** In a shape that Anthropic's clients, OpenAI's and Vigil's own all read. */
export function refusalResponse(code: Code, message: string): Response {
  const [status, type] = answers[code];
  const headers = { [REFUSAL_HEADER]: code, 'x-should-retry': String(status >= 429) };
  return Response.json({ type: 'error', error: { type, code, message, param: null } }, { status, headers });
}
