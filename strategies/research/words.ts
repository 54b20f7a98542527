export interface Word {
  /** In lower case, with no accents. */
  readonly text: string;
  readonly isCapitalised: boolean;
  /** Punctuation comes before it, so it does not continue a name. */
  readonly startsPhrase: boolean;
}

const TEXT_LENGTH_MAX = 2_000;

const aliases: readonly (readonly [spellings: RegExp, name: string])[] = [
  [/\b(?:Federal Reserve|FOMC)\b/g, 'Fed'],
  [/\b(?:United States|U\.S\.A\.|U\.S\.?|US\b)/g, 'USA'],
  [/\b(?:United Kingdom|U\.K\.?|Britain\b)/g, 'UK'],
  [/\b(?:BTC|bitcoin)\b/g, 'Bitcoin'],
  [/\b(?:ETH|ether|Ether|ethereum)\b/g, 'Ethereum'],
  [/\bSt\./g, 'St'],
];

export const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export function wordsOf(written: string): Word[] {
  const plain = written.slice(0, TEXT_LENGTH_MAX).normalize('NFKD').replaceAll(/\p{M}/gu, '');
  const text = aliases.reduce((so, [spellings, name]) => so.replaceAll(spellings, name), plain);
  return [...text.matchAll(/([\p{L}\p{N}]+)(['’]s\b)?/gu)].map(({ 1: word = '', index }) => ({
    text: word.toLowerCase(),
    isCapitalised: /^\p{Lu}|^\d+ers$/u.test(word),
    startsPhrase: !/(?<!['’]s)(?<=[\p{L}\p{N}])[ '’-]$/u.test(text.slice(Math.max(0, index - 3), index)),
  }));
}

/** Enough to take "deport" and "deportations", or "cut" and "cuts", for one word. */
export function stemOf(word: string): string {
  return word.replace(/(?<=.{3})(ing|ed|es|e|s)$/, '').slice(0, 6);
}
