import { Refusal } from '#base/errors.ts';
import { invalidField } from '../actions/validate.ts';

/** Creates a list's items, each after the one that it names as above it, and gives their ids by key. */
export async function createTree<
  Above extends string,
  Item extends { key?: string | undefined } & { [Field in Above]?: string },
>(
  listName: string,
  items: readonly Item[],
  above: Above,
  create: (item: Item, aboveId: string | null) => Promise<string>,
): Promise<Map<string | undefined, string>> {
  const byKey = Map.groupBy(items, (item) => item.key);
  const ids = new Map<Item, string>();
  const visit = async (item: Item, below: readonly Item[]): Promise<string> => {
    const place = `${listName}[${items.indexOf(item)}]`;
    if (item.key !== undefined && byKey.get(item.key)![0] !== item)
      throw invalidField(`${place}.key`, 'is used twice');
    if (ids.has(item)) return ids.get(item)!;
    if (below.includes(item)) throw invalidField(`${place}.${above}`, 'leads back to itself');

    const parent = item[above] === undefined ? undefined : byKey.get(item[above])?.[0];
    if (item[above] !== undefined && !parent)
      throw invalidField(`${place}.${above}`, `no key in ${listName} matches it`);
    const aboveId = parent ? await visit(parent, [...below, item]) : null;
    const created = await create(item, aboveId).catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal(error.code, `${place}.${error.message}`) : error;
    });
    ids.set(item, created);
    return created;
  };
  for (const item of items) await visit(item, []);
  return new Map([...ids].map(([{ key }, id]) => [key, id]));
}

/** The id that a key of another list stands for. */
export function idFor(
  ids: ReadonlyMap<string | undefined, string>,
  listName: string,
  field: string,
  key: string | undefined,
): string | null {
  if (key === undefined) return null;
  const id = ids.get(key);
  if (id === undefined) throw invalidField(field, `no key in ${listName} matches it`);
  return id;
}
