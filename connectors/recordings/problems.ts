import { Refusal } from '#base/errors.ts';
import { Unreadable } from '../frames/fields.ts';

export type Warn = (warning: string) => void;

export function refuseFile(file: string, problem: string): Refusal {
  return new Refusal('invalid_input', `${file}: ${problem}.`);
}

export function refuseLine(file: string, line: number, problem: string): Refusal {
  return refuseFile(`${file}, line ${line}`, problem);
}

export function refuseSize(place: string, problem: string): Refusal {
  return new Refusal('too_large', `${place}: ${problem}.`);
}

/** Gives an unreadable value its file and line. Any other error stays as it is. */
export function located(error: unknown, file: string, line: number): unknown {
  return error instanceof Unreadable ? refuseLine(file, line, error.message) : error;
}
