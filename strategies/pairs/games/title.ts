/** What a game's title says, with teams still as names. */
export interface GameTitle {
  teams?: [string, string];
  kind?: 'winner' | 'draw' | 'spread' | 'total';
  /** The team that the bet is on. */
  subject?: string;
  /** For a spread, the margin that the subject must beat. */
  line?: number;
  over?: boolean;
  /** What is counted, where a sport has several things to count. */
  unit?: string;
  /** Asked as "A or B", so that a draw pays neither side in full. */
  twoWay?: boolean;
  /** The parts that are not understood. */
  readonly unread: string[];
}

const VERSUS = / (?:vs?\.?|versus|@) /i;
const N = '\\d+(?:\\.\\d+)?';
const UNIT = '(?: (?<unit>points?|runs?|goals?|games?|sets?|maps?|rounds?))?';
const COMPETITION =
  "(?:women's |men's )?(?:(?:pro|professional|college) )?(?:NBA |WNBA |NFL |MLB |NHL |basketball |football |baseball |hockey |soccer |tennis |CS2 |Dota 2 |Valorant |League of Legends )?(?:game|match|fight|matchup)";

const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`, 'i');

/** The ways in which the venues word a bet. The first that fits a part of a title reads it. */
const FORMS: readonly (readonly [GameTitle['kind'], RegExp])[] = [
  [
    'spread',
    whole(`will (?<subject>.+?) cover (?<handicap>[+-]?${N}) (?:vs\\.?|against) (?<opponent>.+?)(?: in .+)?`),
  ],
  ['spread', whole(`will (?<subject>.+?) win at least (?<line>\\d+\\.5) more${UNIT} than (?<opponent>.+)`)],
  [
    'spread',
    whole(
      `(?:will )?(?<subject>.+?) (?:wins?(?: the game)?|beats? (?<opponent>.+?)) by (?:(?:over|more than) (?<line>${N})|(?:at least )?(?<least>\\d+)(?:\\+| or more)|at least (?<floor>\\d+))${UNIT}`,
    ),
  ],
  [
    'spread',
    whole(`(?<subject>.+?) \\((?<handicap>[+-]${N})\\)(?: vs\\.? (?<opponent>.+?) \\([+-]${N}\\))?`),
  ],
  ['spread', whole(`(?<subject>.+?) (?<handicap>[+-]${N})${UNIT}`)],
  ['total', whole(`will the total in (?<matchup>.+) be (?<side>more|less) than (?<line>${N})${UNIT}`)],
  [
    'total',
    whole(
      `(?:match |total )?(?<counted>games |sets |maps |rounds |points |goals |runs )?(?:total )?(?:O/U|over/under) (?<line>${N})${UNIT}`,
    ),
  ],
  ['total', whole(`(?<side>over|under) (?<line>${N})(?: total)?${UNIT}(?: scored)?`)],
  ['draw', whole('will (?<matchup>.+) end in a (?:draw|tie)|draw|tie')],
  ['winner', whole(`will (?<subject>.+?) win the (?<matchup>.+ (?:vs\\.?|at) .+?)(?: ${COMPETITION})?`)],
  [
    'winner',
    whole(
      'will (?<subject>.+?) (?:win (?:against|vs\\.?)|beat|defeat) (?<opponent>.+?)(?: in (?:the|their) .*(?:match|game))?',
    ),
  ],
  [
    'winner',
    whole(
      '(?:who will win|which team will advance)(?: in the upcoming \\S+ event| from)? (?<matchup>.+ vs?\\.? .+)',
    ),
  ],
  ['winner', whole('(?:will )?(?<subject>.+?) wins?')],
];

/** Headings, which say the kind of bet and no more. */
const HEADINGS: readonly (readonly [GameTitle['kind'], RegExp])[] = [
  [
    'winner',
    whole('(?:(?:match|game|fight|series) )?winner|moneyline|who will win(?: the)?(?: series)?|to advance'),
  ],
  ['spread', whole('(?:(?<unit>game|set|map|point|goal|run) )?(?:spreads?|handicap|line)|goal diff')],
  [
    'total',
    whole('(?:(?<counted>games|point|goal) )?totals?(?: (?<unit>points|runs|goals|games|sets|maps|rounds))?'),
  ],
];

/** Words that make a heading before the teams a bet, rather than the name of a competition. */
const NAMES_A_BET =
  /\b(?:most|first|last|next|total|toss|top|highest|lowest|exact|correct|score[rs]?|margin|method|both|odd|even|corners?|cards?|kills?|who|which|what|will|how|more|halftime|overtime|innings?)\b/i;

const PROSE =
  /^(?:Who|Which|What|How) |^Will the |\b(?:will|wins?|be|by|than|have|score|go|end|say|during)\b|\bin (?:the|an?|[A-Z]{2,})\b/;

const tidy = (name: string): string => name.replace(/^the /i, '').trim();

const TRAILING_HEADING = new RegExp(
  ` (?:${COMPETITION}|(?:(?:match|game|series) )?winner|moneyline|spread|total(?: (?:points|runs|goals|games|sets|maps))?)$`,
  'i',
);

/** "A vs B", or "A at B" where something else shows that it is a game. */
export function splitMatchup(text: string, allowsAt: boolean): [string, string] | undefined {
  const names = text.split(VERSUS.test(text) || !allowsAt ? VERSUS : ' at ').map(tidy);
  const isName = (name: string): boolean => name !== '' && name.split(' ').length <= 7 && !PROSE.test(name);
  // "At" is too common a word to part anything but plain names.
  const isPlain = VERSUS.test(text) || !/(?:^| )(?!at )[a-z]{3}/.test(text);
  return names.length === 2 && isPlain && names.every(isName) ? [names[0]!, names[1]!] : undefined;
}

function readForm(part: string, title: GameTitle, allowsAt: boolean): boolean {
  for (const [kind, form] of [...HEADINGS, ...FORMS]) {
    const found = form.exec(part);
    if (!found) continue;
    const { subject, opponent, matchup, handicap, line, least, floor, side, unit, counted } =
      found.groups ?? {};
    const named = matchup ?? (opponent && `${subject} vs ${opponent}`);
    const teams = named === undefined ? undefined : splitMatchup(named, allowsAt || matchup !== undefined);
    if ((named !== undefined && !teams) || (subject !== undefined && VERSUS.test(subject))) continue;
    if (
      title.kind !== undefined &&
      title.kind !== kind &&
      !(title.kind === 'winner' && title.subject === undefined)
    )
      return false;
    title.kind = kind!;
    if (teams) title.teams ??= teams;
    if (teams && kind === 'winner' && subject === undefined) title.twoWay = true;
    if (subject !== undefined) title.subject = tidy(subject);
    if (handicap !== undefined) title.line = -Number(handicap);
    if (line !== undefined) title.line = Number(line);
    if ((least ?? floor) !== undefined) title.line = Number(least ?? floor) - 0.5;
    if (side !== undefined) title.over = /over|more/i.test(side);
    const counts = (unit ?? counted)?.toLowerCase().trim().replace(/s$/, '');
    if (counts !== undefined) title.unit = counts;
    return true;
  }
  return false;
}

/** Reads a title from which the date and the part of the game have been taken. */
export function readGameTitle(text: string, allowsAt: boolean): GameTitle {
  const title: GameTitle = { unread: [] };
  const parts = text
    // What follows the length of an esports match is the name of its tournament.
    .replace(/ ?\(BO\d\)(?: - (?!.*\b(?:winner|handicap|total|most|first)\b)[^:]*)?/i, '')
    .replace(/\b(?:reg|regulation) time\b/gi, '')
    .split(/\?:? ?|:(?: |$)| -(?: |$)/)
    .map((part) => part.trim())
    .filter((part) => part !== '');

  for (const part of parts) {
    if (readForm(part, title, allowsAt)) continue;
    const heading = TRAILING_HEADING.exec(part);
    const teams = title.teams
      ? undefined
      : splitMatchup(part.slice(0, heading?.index), allowsAt || heading !== null);
    if (!teams) {
      title.unread.push(part);
      continue;
    }
    title.teams = teams;
    title.twoWay = true;
    if (heading) readForm(heading[0].trim(), title, allowsAt);
    title.unread.splice(0, Infinity, ...title.unread.filter((earlier) => NAMES_A_BET.test(earlier)));
  }
  return title;
}
