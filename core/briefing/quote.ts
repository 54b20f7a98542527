const SOURCE_LENGTH_MAX = 200;

/** Controls, direction marks and tag characters: a model reads them, and a person who checks the text does not. */
const UNSEEN = /[^\P{Cc}\t\n]|[^\P{Cf}\u200c\u200d]/gu;
/** Whatever could pass for the start of our own tag, however it is spaced. */
const SPACING = String.raw`[\s/／\\\p{Cf}]*`;
const TAG_START = new RegExp(`[<＜﹤‹〈⟨](?=${'quoted'.replace(/./g, `${SPACING}$&`)})`, 'giu');

/** Text as part of one line of ours, such as a name in a heading. */
export function inline(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(UNSEEN, '')
    .replace(/[<>"＜＞﹤﹥‹›〈〉⟨⟩＂]/g, "'")
    .trim();
}

/** Marks outside text as data. It can neither close its own quotation nor open another, and JSON stays JSON. */
export function quote(source: string, text: string): string {
  const from = inline(source).slice(0, SOURCE_LENGTH_MAX);
  const content = text.replace(UNSEEN, '').replace(TAG_START, '&lt;');
  return `<quoted from="${from}">\n${content}\n</quoted>`.toWellFormed();
}

/** At most `lengthMax` characters, which say how many are missing. */
export function shorten(text: string, lengthMax: number): string {
  if (text.length <= lengthMax) return text;
  const notice = (count: number): string => `… [${count} more characters left out]`;
  const kept = Math.max(0, lengthMax - notice(text.length).length);
  return text.slice(0, kept).toWellFormed() + notice(text.length - kept);
}
