import { destination, pino, type Logger } from 'pino';

export type Log = Logger;

/** JSON lines on standard error, which leaves standard output to a command's own result. */
export function createLog(level: string): Log {
  return pino({ level, base: undefined }, destination({ dest: 2, sync: true }));
}
