import { scoredWords } from './lexicon.ts';
import { sentimentOf, sentimentOfStory, type Story } from './sentiment.ts';
import { topicOf, type Name, type Topic } from './topic.ts';
import { setOf, stemOf, wordsOf, type Word } from './words.ts';

const LINKS_MAX = 20;
const DETAILS_NEEDED_MAX = 2;

/** Too many names end in these for one to stand for any of them. */
const vagueEndings =
  setOf(`africa america angeles bank bay bowl carolina city conference county court cup dakota
  house jr korea league mexico open series state states united virginia york`);
const ranks = setOf(
  'chair coach governor gov judge mayor minister mr mrs ms president rep secretary sen senator the',
);

const adversaries = setOf(
  `against anti challenger challengers critic critics foe foes opponent opponents rival rivals`,
);

function hasFirstName(words: readonly Word[], index: number): boolean {
  const before = words[index]!.startsPhrase ? undefined : words[index - 1];
  return before !== undefined && before.isCapitalised && !ranks.has(before.text);
}

/** Whether the story gives the name's last word to someone else, and never to its owner. */
function meansNamesake(name: Name, words: readonly Word[]): boolean {
  const before = words.flatMap(({ text }, index) =>
    text === name.at(-1) && hasFirstName(words, index) ? words[index - 1]!.text : [],
  );
  return name.length > 1 && before.length > 0 && !before.some((text) => name.includes(text));
}

/** Where a name first stands, whole or by its last word, or -1. "Melania Trump" is not Donald Trump. */
function placeOf(name: Name, words: readonly Word[]): number {
  const whole = words.findIndex(
    (word, index) => word.isCapitalised && name.every((part, offset) => words[index + offset]?.text === part),
  );
  const last = name.at(-1)!;
  if (whole >= 0 || vagueEndings.has(last)) return whole;
  return words.findIndex(
    (word, index) => word.isCapitalised && word.text === last && !hasFirstName(words, index),
  );
}

function isAbout(
  { subject, rival, otherNames, keywords }: Topic,
  headline: Word[],
  all: Word[],
  stems: Set<string>,
): boolean {
  const sides = rival ? [subject, rival] : [subject];
  if (!sides.some((side) => placeOf(side, headline) >= 0)) return false;
  if (sides.some((side) => meansNamesake(side, all))) return false;
  if (rival) return sides.every((side) => placeOf(side, all) >= 0);
  const details = [
    ...otherNames.map((name) => placeOf(name, all) >= 0),
    ...keywords.map((keyword) => stems.has(stemOf(keyword))),
  ];
  return details.filter(Boolean).length >= Math.min(DETAILS_NEEDED_MAX, Math.ceil(details.length / 2));
}

/** Gives a function from a story to the ids of the markets that it is about. */
export function linkerFor(markets: readonly { id: string; title: string }[]): (story: Story) => string[] {
  const entries = markets.flatMap(({ id, title }) => {
    const topic = topicOf(title);
    if (!topic) return [];
    return [topic.subject, topic.rival].flatMap((name) => (name ? [{ id, topic, word: name.at(-1)! }] : []));
  });
  const byWord = Map.groupBy(entries, ({ word }) => word);
  return (story) => {
    const headline = wordsOf(story.headline);
    const all = [...headline, ...wordsOf(story.summary)];
    const stems = new Set(all.map(({ text }) => stemOf(text)));
    const linked = new Set<string>();
    for (const { id, topic } of [...new Set(headline.map(({ text }) => text))].flatMap(
      (word) => byWord.get(word) ?? [],
    )) {
      if (isAbout(topic, headline, all, stems)) linked.add(id);
      if (linked.size === LINKS_MAX) break;
    }
    return [...linked];
  };
}

/**
 * Whose fortune a story's tone tells: 1 for the market's subject, -1 for its rival, and 0 when there is no telling.
 * "Lakers beat Celtics" is good news, but not for both.
 */
export function bearingOf({ headline, summary }: Story, title: string): 1 | 0 | -1 {
  const topic = topicOf(title);
  const tone = Math.sign(sentimentOf(headline));
  if (
    !topic?.followsTone ||
    headline.includes('?') ||
    tone !== Math.sign(sentimentOfStory({ headline, summary }))
  )
    return 0;
  const words = wordsOf(headline);
  const opening = words.slice(
    0,
    Math.max(
      0,
      words.findIndex(({ text }) => scoredWords.has(text)),
    ),
  );
  // The side must lead the headline: "Haley gains on Trump" and "Trump critic wins" are not his good news.
  const leads = (side: Name | undefined, other: Name | undefined): boolean => {
    const place = side ? placeOf(side, opening) : -1;
    if (place < 0 || (other && placeOf(other, opening) >= 0)) return false;
    return opening.every(
      ({ text, isCapitalised }, index) => (index >= place || isCapitalised) && !adversaries.has(text),
    );
  };
  if (leads(topic.subject, topic.rival)) return 1;
  return leads(topic.rival, topic.subject) ? -1 : 0;
}
