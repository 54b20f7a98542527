import { Rejection } from '../common/routes.ts';

/** The usual shape. Kalshi's message is nearly always its code in words. */
export function rejection(status: number, code: string, details?: string): Rejection {
  const message = code === 'authentication_error' ? code : code.replaceAll('_', ' ');
  return new Rejection(status, { error: { code, message, details } });
}

/** A body that cannot be parsed is answered without the `error` wrapper. */
export function unparsable(details: string): Rejection {
  return new Rejection(400, { code: 'bad_request', message: 'bad request', details });
}

/** A bad query value has a third shape, with no code. */
export function badParameter(name: string, problem: string): Rejection {
  return new Rejection(400, { msg: `Parameter validation failed: '${name}' ${problem}` });
}
