import { pipeline, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import type { Migrations } from '#base/database/migrate.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';

// A backup is gzipped UTF-8 lines: the header, then for each table its heading, its rows as Postgres's COPY
// writes them and END_OF_TABLE, then END_OF_BACKUP.
export const FORMAT = 'vigil-backup';
export const VERSION = 1;
export const END_OF_TABLE = '\\.';
export const END_OF_BACKUP = '{"end":true}';
export const KEY_NOTE =
  'This backup does not hold the secret key (VIGIL_SECRET_KEY, or secret-key in the data directory). A restore needs it. Keep a copy off this machine and apart from the backups, such as in a password manager.';

const HEADER_LENGTH_MAX = 64 * 1_024;
const ROW_LENGTH_MAX = 400_000_000;

const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.int().positive(),
  takenAt: z.iso.datetime(),
  keyId: z.string(),
  note: z.string(),
  migrations: z.record(z.string(), z.array(z.string())),
});
export type Header = z.output<typeof headerSchema>;

const headingSchema = z.object({ table: z.string(), columns: z.array(z.string()).min(1) });
export type Heading = z.output<typeof headingSchema>;

/** Vigil's own, since the database may hold other tables too. */
export const tablesOf = (rooms: readonly Migrations[]): string[] =>
  rooms
    .flatMap(({ scripts }) => Object.values(scripts))
    .flatMap((script) => [...script.matchAll(/create table (\w+)/g)].map(([, name]) => name!));

export const damaged = (why: string): Refusal =>
  new Refusal('invalid_input', `The backup is damaged: ${why}.`);
const notABackup = (): Refusal => new Refusal('invalid_input', 'The file is not a Vigil backup.');
export const tooNew = (): Refusal =>
  new Refusal('conflict', 'The backup was made by a newer version of Vigil. Upgrade Vigil to restore it.');

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Reads a backup from front to back, holding little of it at once. */
export class BackupReader implements Disposable {
  readonly #unzipped: Readable;
  readonly #chunks: AsyncIterator<string>;
  #unread = '';

  constructor(file: Readable) {
    this.#unzipped = pipeline(file, createGunzip(), () => undefined).setEncoding('utf8');
    this.#chunks = this.#unzipped[Symbol.asyncIterator]() as AsyncIterator<string>;
  }

  [Symbol.dispose](): void {
    this.#unzipped.destroy();
  }

  async header(): Promise<Header> {
    const given = parseJson(await this.#line(notABackup));
    const { format, version } = (given ?? {}) as Partial<Header>;
    if (format !== FORMAT) throw notABackup();
    if (Number(version) > VERSION) throw tooNew();
    const { data } = headerSchema.safeParse(given);
    if (!data) throw damaged('its header cannot be read');
    return data;
  }

  /** Undefined at the end, by when the checksum has been checked. */
  async nextTable(): Promise<Heading | undefined> {
    const unreadable = (): Refusal => damaged("a table's heading cannot be read");
    const line = await this.#line(unreadable);
    if (line === END_OF_BACKUP) {
      if (this.#unread !== '' || (await this.#pull()) !== undefined)
        throw damaged('it goes on after its end');
      return undefined;
    }
    const { data } = headingSchema.safeParse(parseJson(line));
    if (!data) throw unreadable();
    return data;
  }

  /** The present table's rows, many whole lines at a time. */
  async *rows(): AsyncGenerator<string> {
    const last = `\n${END_OF_TABLE}\n`;
    for (;;) {
      const end = `\n${this.#unread}`.indexOf(last);
      const whole = end >= 0 ? end : this.#unread.lastIndexOf('\n') + 1;
      if (whole > 0) yield this.#unread.slice(0, whole);
      this.#unread = this.#unread.slice(end >= 0 ? end + last.length - 1 : whole);
      if (end >= 0) return;
      await this.#readThroughLine(ROW_LENGTH_MAX, () => damaged('a row is over 400 MB'));
    }
  }

  async #line(tooLong: () => Refusal): Promise<string> {
    if (!this.#unread.includes('\n')) await this.#readThroughLine(HEADER_LENGTH_MAX, tooLong);
    const end = this.#unread.indexOf('\n');
    const line = this.#unread.slice(0, end);
    this.#unread = this.#unread.slice(end + 1);
    return line;
  }

  async #readThroughLine(lengthMax: number, tooLong: () => Refusal): Promise<void> {
    for (let chunk: string | undefined = ''; !chunk.includes('\n'); this.#unread += chunk) {
      if (this.#unread.length > lengthMax) throw tooLong();
      chunk = await this.#pull();
      if (chunk === undefined) throw damaged('it is cut short');
    }
  }

  async #pull(): Promise<string | undefined> {
    try {
      return (await this.#chunks.next()).value as string | undefined;
    } catch (error) {
      if (!codeOf(error)?.startsWith('Z_')) throw error;
      if (messageOf(error) === 'incorrect header check') throw notABackup();
      throw damaged(codeOf(error) === 'Z_BUF_ERROR' ? 'it is cut short' : messageOf(error));
    }
  }
}

/** Reads it all, and keeps nothing. */
export async function checkBackup(file: Readable): Promise<Header> {
  using reader = new BackupReader(file);
  const header = await reader.header();
  while (await reader.nextTable()) await finished(Readable.from(reader.rows()).resume());
  return header;
}
