import { sql, type SelectQueryBuilder } from 'kysely';
import { z } from 'zod';

const PAGE_SIZE_MAX = 500;
const limitError = `must be a whole number from 1 to ${PAGE_SIZE_MAX}`;
const cursorError = 'must be the nextCursor of an earlier page';

const limit = z.coerce
  .number<number>(limitError)
  .int(limitError)
  .min(1, limitError)
  .max(PAGE_SIZE_MAX, limitError);

/** For lists ordered by id. */
export const paging = { limit: limit.default(100), cursor: z.guid(cursorError).optional() };

/** For lists ordered by a counter. */
export const pagingByNumber = {
  ...paging,
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, cursorError)
    .optional(),
};

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** One page, newest first. `column` is unique and rises with time, and is selected under its own name. */
export async function readPage<Schema, Table extends keyof Schema, Row>(
  query: SelectQueryBuilder<Schema, Table, Row>,
  page: { limit: number; cursor?: string | undefined },
  column = 'id',
): Promise<Page<Row>> {
  const key = sql.ref(column);
  // Left to Postgres, a counter would take its column's type, and one past that type's range would be an error.
  const cursor = /^\d+$/.test(page.cursor ?? '') ? sql`${page.cursor}::bigint` : page.cursor;
  const older = cursor === undefined ? query : query.where(key, '<', cursor);
  const rows = (await older
    .orderBy(key, 'desc')
    .limit(page.limit + 1)
    .execute()) as Row[];
  const items = rows.slice(0, page.limit);
  const last = items.at(-1) as Record<string, unknown>;
  return { items, nextCursor: rows.length > page.limit ? String(last[column.replace(/^.*\./, '')]) : null };
}

export function mapPage<Row, Item>({ items, nextCursor }: Page<Row>, itemOf: (row: Row) => Item): Page<Item> {
  return { items: items.map(itemOf), nextCursor };
}
