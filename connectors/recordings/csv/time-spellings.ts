/** The zones that RFC 5322 names, and central Europe's. Others, such as IST and BST, stand for several. */
const offsetsByZone: Readonly<Record<string, string>> = {
  ...{ est: '-05', edt: '-04', cst: '-06', cdt: '-05', mst: '-07', mdt: '-06', pst: '-08', pdt: '-07' },
  ...{ cet: '+01', cest: '+02' },
};

/** In order: each may rely on those before it. */
const rewrites: readonly (readonly [pattern: RegExp, replacement: string])[] = [
  // A zone's name after its offset, as JavaScript, Java and Go write it.
  [/(:\d\d.*[+-]\d\d:?\d\d) ?(?:\(.*\)|\[.*\]|[a-z]{3,5})$/, '$1'],
  [/([ap])\.m\.?/, '$1m'],
  [/^(20\d\d)(\d\d)(\d\d)[t _]?(\d\d)(\d\d)(\d\d)?(z?)$/, '$1-$2-$3 $4:$5:$6$7'],
  [/(:\d\d):(z?)$/, '$1$2'],
  [/^(20\d\d)(\d\d)(\d\d)(?=$|[t ]\d)/, '$1-$2-$3'],
  [/^(\d{4})年(\d\d?)月(\d\d?)日/, '$1-$2-$3'],
  [/^(\d{1,4})\. ?(\d\d?)\. ?(\d{1,4})\.?(?= |$)/, '$1.$2.$3'],
  [/^(\d\d?)([a-z]{3})(\d{4})(?::| |$)/, '$1 $2 $3 '],
  [/^(\d{4})[- ]([a-z]{3,})[- ](\d\d?)(?!\d)/, '$3 $2 $1'],
  [/(?:_| - )(?=\d\d?:\d\d)/, ' '],
  [/ (\d\d?)\.(\d\d)\.(\d\d)$/, ' $1:$2:$3'],
  [/ (\d\d?)[.h](\d\d)$/, ' $1:$2'],
  [/ (\d\d?) ?([ap]m)\b/, ' $1:00 $2'],
  // The year last, as `date` and C write it, and the clock first.
  [/^([a-z]{3} [a-z]{3} \d\d?) (\d\d?:.*) (\d{4})$/, '$1 $3 $2'],
  [/^(\d\d?:[\d:]+(?: ?[ap]m)?),? (.{6,})$/, '$2 $1'],
];

/** Turns a rarer spelling of a time, in lower case, into a date, a clock and an offset, in that order. */
export function respelled(text: string): string {
  return rewrites
    .reduce((done, [pattern, replacement]) => done.replace(pattern, replacement), text)
    .replace(/(?<= )[a-z]{2,3}t$/, (zone) => offsetsByZone[zone] ?? zone)
    .trim();
}
