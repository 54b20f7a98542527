import { quote, shorten } from './quote.ts';
import type { BriefingItem } from './section.ts';

const LENGTH_MAX = 8_000;
/** Less of an item than this would tell nothing. */
const FRAGMENT_LENGTH_MIN = 200;
const NOTICE_ROOM = 100;
const GAP = '\n\n';

export interface Part {
  readonly title: string;
  readonly items: readonly BriefingItem[];
  readonly lengthMax?: number | undefined;
  /** How many more there are than were read. */
  readonly unread?: number;
}

/** The text is cut before it is quoted, so a quotation always has its end. */
function fit({ source, text }: BriefingItem, room: number): string | undefined {
  const show = (shown: string): string => (source === undefined ? shown : quote(source, shown));
  let shown = show(shorten(text, room));
  for (let length = Math.min(room, text.length); shown.length > room;) {
    length = Math.floor((length * room) / shown.length) - 50;
    if (length < FRAGMENT_LENGTH_MIN) return undefined;
    shown = show(shorten(text, length));
  }
  return text.length > room && room < FRAGMENT_LENGTH_MIN ? undefined : shown;
}

function layOutPart({ title, items, lengthMax = LENGTH_MAX, unread = 0 }: Part): string {
  const heading = `# ${title}`;
  const shown: string[] = [];
  let room = lengthMax - heading.length - NOTICE_ROOM;
  for (const item of items) {
    const fitted = fit(item, room - GAP.length);
    if (fitted === undefined) break;
    shown.push(fitted);
    room -= fitted.length + GAP.length;
  }
  const missing = items.length - shown.length + unread;
  if (missing > 0) shown.push(`[${missing} more left out for lack of room. Your tools can read them.]`);
  return [heading, ...shown].join(GAP);
}

/** Each part has a limit of its own, so that a long one neither crowds out nor shifts another. */
export function layOut(parts: readonly Part[]): string {
  return parts
    .map((part) => ({ ...part, items: part.items.filter(({ text }) => text.trim() !== '') }))
    .filter(({ items }) => items.length > 0)
    .map(layOutPart)
    .join(GAP);
}
