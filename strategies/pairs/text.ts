const PLAIN_LETTERS: Record<string, string> = {
  ø: 'o',
  Ø: 'O',
  ł: 'l',
  Ł: 'L',
  đ: 'd',
  ß: 'ss',
  æ: 'ae',
  ı: 'i',
};

/** One spelling for accents, quotes, dashes and spaces. Case is kept, since it marks names. */
export function plain(text: string): string {
  if (!/[^ -~]/.test(text) && !text.includes('  ')) return text.trim();
  const spaced = text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
  if (/^[ -~]*$/.test(spaced)) return spaced;
  return spaced
    .replace(/[®™\p{Cf}]/gu, '')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[øØłŁđßæı]/g, (letter) => PLAIN_LETTERS[letter]!)
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, '-');
}

/** A Polymarket market whose outcomes are not Yes and No has a title that ends "(YES is Lakers)". */
export function splitYesLabel(title: string): { question: string; yes: string | undefined } {
  const found = / \(YES is (.+)\)$/.exec(title);
  return { question: found ? title.slice(0, found.index) : title, yes: found?.[1] };
}

/** A full stop after an initial or a common abbreviation ends nothing. */
export const sentencesOf = (text: string): string[] =>
  text.split(
    /(?<=[.!?]"?)(?<!\b(?:[A-Z]|vs?|St|Jr|Mr|Dr|No|Inc|[ap]\.m|e\.g|i\.e|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.) (?=[A-Z"])/,
  );

export const quoted = (words: readonly string[]): string => `"${words.join(' ')}"`;
