import { Rejection } from '../common/routes.ts';

/** A refusal in the CLOB's usual form. A batch reports the same text as the entry's `errorMsg`. */
export class ClobError extends Rejection {
  readonly text: string;

  constructor(status: number, text: string, more: object = {}, headers: Record<string, string> = {}) {
    super(status, { error: text, ...more }, headers);
    this.text = text;
  }
}

export function badRequest(text: string): ClobError {
  return new ClobError(400, text);
}
