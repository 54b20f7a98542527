/** Everyday wording of both venues, by subject. Nothing here names a market. */

const OFFICE = 'president|governor|senate|house|mayor|attorneygeneral|secretary of state|district:\\S+';

const COINS = 'bitcoin|ethereum|solana|xrp|dogecoin|bnb|cardano|chainlink|litecoin|hyperliquid|zcash';

const rewrite = (from: string, to: string): readonly [RegExp, string] => [
  new RegExp(` (?:${from})(?= )`, 'g'),
  ` ${to}`,
];

/** Applied in order to a title in lower case, with a space on each side of every word. */
export const phrases: readonly (readonly [RegExp, string])[] = [
  rewrite('wont|fails? to|never|not|(?<=there be )no(?! change)', 'not'),
  rewrite('united states(?: of america)?|usa', 'us'),
  rewrite('united kingdom', 'uk'),
  rewrite('european union', 'eu'),
  rewrite('new york city', 'nyc'),
  rewrite('(?:president )?donald (?:j )?trump(?! jr)|president trump', 'trump'),
  rewrite(
    'vladimir(?= putin)|volodymyr(?= zelensk)|benjamin(?= netanyahu)|jerome(?= powell)|keir(?= starmer)|emmanuel(?= macron)|elon(?= musk)|joe(?= biden)',
    '',
  ),
  rewrite('zelenskyy|zelenskiy', 'zelensky'),
  rewrite('leaves? office|leaves?(?= as )', 'out'),
  // Here the small word is the meaning: to vote on a bill is not to vote for it.
  rewrite('(vote)s? (on)|(play|fight|work)s? (for)', '$1$2$3$4'),

  // Elections
  rewrite('(?:democrat(?:ics?|s)?|dems?)(?: party)?', 'democrat'),
  rewrite('(?:republicans?|gop)(?: party)?', 'republican'),
  rewrite('presidential|presidency', 'president'),
  rewrite('gubernatorial|governorship|governors', 'governor'),
  rewrite('mayoral|mayoralty', 'mayor'),
  rewrite('attorney general', 'attorneygeneral'),
  rewrite('house of representatives', 'house'),
  rewrite('pm', 'prime minister'),
  rewrite('scotus', 'supreme court'),
  rewrite(
    'us(?= (?:president|senate|house|supreme|government|recession|economy|inflation|unemployment|cpi|gdp) )',
    '',
  ),
  rewrite('(?:win )?control(?: of)?(?= (?:the )?(?:senate|house) )', 'win'),
  rewrite('midterms?(?: elections?)?', ''),
  rewrite(`(${OFFICE}) +(?:, +)?(?:race|election|seat)`, '$1'),
  rewrite('(?:win|be|become)((?: +\\S+){0,6}?) +(?:nomination|nominee)', 'nominee$1'),
  rewrite('nomination', 'nominee'),
  rewrite(
    'win(?!.* (?:president|runoff|round) )(?=.* (?:democrat|republican) )((?: \\S+){1,8}?) primary(?: election)?',
    'nominee$1',
  ),
  rewrite('(?<=as (?:the )?)next|next(?= (?:\\S+ ){0,2}(?:president|election) )(?<=win (?:the )?next)', ''),
  rewrite('elected(?= (?:as )?(?:president|governor|mayor) )', 'win'),

  // Rates and prices
  rewrite('federal reserve|fomc', 'fed'),
  rewrite('(?:current |interest |federal funds |fed funds )?rates?', 'rate'),
  rewrite('rate (cut|hike)s?', '$1 rate'),
  rewrite('(?:monetary )?policy(?= meeting )|real(?= gdp )|(?<=unemployment rate )u 3', ''),
  rewrite('gdp (?:grows?|increases?|rises?)', 'gdp growth'),
  rewrite('(?:decreases?|lowers?|reduces?|cuts?)(?= (?:the |its )?rate )|decreases?', 'cut'),
  rewrite('(?:increases?|raises?|hikes?)(?= (?:the |its )?rate )', 'hike'),
  rewrite('no change|maintains?|unchanged|(?:hike|cut) rate nothing', 'unchanged'),
  rewrite('(?:year over year|yoy)', 'annual'),
  rewrite('(?:month over month|mom)', 'monthly'),
  rewrite('btc', 'bitcoin'),
  rewrite('eth|ether', 'ethereum'),
  rewrite('sol', 'solana'),
  rewrite('ripple(?= price )', 'xrp'),
  rewrite('price range', 'price'),
  rewrite('(?<=year )on record', 'ever'),
  rewrite('doge(?= price)', 'dogecoin'),
  rewrite(`price of (${COINS})|(${COINS}) price`, '$1$2'),
  rewrite('(?:highest|high|maximum|max) temp(?:erature)?', 'hightemperature'),
  rewrite('(?:lowest|low|minimum|min) temp(?:erature)?', 'lowtemperature'),
  rewrite('shut down', 'shutdown'),
  rewrite('cease fire', 'ceasefire'),

  // Sports and prizes. Kalshi avoids the leagues' trademarks.
  rewrite('womens pro basketball', 'wnba'),
  rewrite('pro basketball', 'nba'),
  rewrite('pro football', 'nfl'),
  rewrite('pro baseball|major league baseball', 'mlb'),
  rewrite('pro hockey', 'nhl'),
  rewrite('(?:mlb )?american league', 'al'),
  rewrite('(?:mlb )?national league', 'nl'),
  rewrite('([an]l)cs', '$1 championship'),
  rewrite('championship series', 'championship'),
  rewrite('(?:nfl )?super bowl', 'nfl championship'),
  rewrite('(?:mlb )?world series(?! of)', 'mlb championship'),
  rewrite('(?:nhl )?stanley cup(?: finals?)?', 'nhl championship'),
  rewrite('(w?nba|conference) (?:finals|title)', '$1 championship'),
  rewrite(
    '(?:be|become)(?= (?:\\S+ ){0,6}champions? (?!league ))(?!.* (?:wins?|beat|in|at) .*champion)',
    'win',
  ),
  rewrite('(?:championship )?champions?(?! league)', 'championship'),
  rewrite('(?:mens )?(?:fifa )?(?:mens )?world cup', 'world cup'),
  rewrite('uefa(?= (?:champions|europa|conference) )', ''),
  rewrite('epl|english premier league', 'premier league'),
  rewrite('formula (?:1|one)', 'f1'),
  rewrite('most valuable player', 'mvp'),
  rewrite('stolen bases', 'steals'),
  rewrite('post ?season|play offs?', 'playoffs'),
  rewrite('(semi|quarter) (finals?)', '$1$2'),
  rewrite('btts', 'both teams score'),
  rewrite(
    '(?:qualify|qualifies|advances?|reach|reaches|makes?)(?= (?:for |to )?(?:\\S+ +){0,6}?(?:playoffs|(?:semi|quarter)?finals?|stage|round) )',
    'qualify',
  ),
  rewrite('academy awards?|oscars', 'oscar'),
  rewrite('(?<=eurovision )song contest', ''),
  rewrite('winners?|won|winning', 'win'),
  rewrite(
    'be(?: named)?(?= (?:\\S+ ){0,6}(?:mvp|of the year) )(?!.* (?:nominee|nominated|finalist) )',
    'win',
  ),
  rewrite('(\\d(?:st|nd|rd|th)) place', '$1'),
  rewrite('hits?(?= ,)|reach(?:es)?(?= ,)|touch(?:es)?(?= ,)', 'reach'),
];

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const mapOf = (entries: string): ReadonlyMap<string, string> =>
  new Map([...setOf(entries)].map((entry) => entry.split(':') as [string, string]));

/** Words that never change a question. */
export const fillers =
  setOf(`will the a an be is are been being to of for in on at as and x with there it its their his
  her do does have has get gets become becomes yes , who which what officially mens singles`);

/** One venue may leave these out, as in "any part" or "a deal between". */
export const optionalWords = setOf('any between happen occur');

/** Words of a market's rules that ask nothing more of the outcome. */
export const formalWords = setOf(`if then this that market resolve according otherwise during by
  et am inclusive date time specified listed title`);

/** What two do together, so that it does not matter which is named first. */
export const mutualWords = setOf('meet talk speak ceasefire merge marry');

/** Things that come in whole numbers, so that "over 3" is "4 or more". */
export const countedWords = setOf('seat hurricane tornado medal hightemperature lowtemperature');

/** They say what kind of thing a name is, so one venue may leave them out after a name that both use. */
export const kindWords = setOf(
  'award trophy title division tournament major championship season team esport gaming fc cf sc afc party meeting',
);

/** On one side alone, these make it another contest. */
export const narrowing =
  setOf(`round primary nominee runoff lieutenant vice popular margin ballot stage group playoff
  semifinal quarterfinal women 2nd 3rd last mvp`);

export const assets = setOf(COINS.replaceAll('|', ' '));

/** Questions with these words are about one edition of a contest. The others are about a deadline. */
export const contestWords = setOf('win nominee qualify lead finish relegat promot championship mvp');

export const electionWords = setOf(
  'president governor senate house mayor attorneygeneral election nominee primary',
);

/** Words that show a league's teams are meant, and that make the league's own name needless. */
export const leagueHints = mapOf('al:mlb nl:mlb afc:nfl nfc:nfl');

/** Single words with another spelling: numbers, and a country's adjective. */
export const spellings = mapOf(`two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 ten:10
  ii:2 iii:3 iv:4 vi:6 vii:7 viii:8 first:1st second:2nd third:3rd fourth:4th fifth:5th
  argentine:argentina australian:australia brazilian:brazil canadian:canada chilean:chile chinese:china
  colombian:colombia french:france german:germany hungarian:hungary iranian:iran irish:ireland israeli:israel
  italian:italy japanese:japan korean:korea mexican:mexico peruvian:peru polish:poland portuguese:portugal
  romanian:romania russian:russia spanish:spain swedish:sweden turkish:turkey turkiye:turkey ukrainian:ukraine
  venezuelan:venezuela austrian:austria belgian:belgium bolivian:bolivia bulgarian:bulgaria czechia:czech
  danish:denmark ecuadorian:ecuador finnish:finland greek:greece honduran:honduras icelandic:iceland iraqi:iraq
  nigerian:nigeria norwegian:norway philippine:philippines scottish:scotland serbian:serbia slovak:slovakia
  slovenian:slovenia swiss:switzerland syrian:syria taiwanese:taiwan thai:thailand welsh:wales
  ghanaian:ghana indonesian:indonesia kenyan:kenya malaysian:malaysia pakistani:pakistan`);

export const states =
  `AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware,
  FL Florida,GA Georgia,HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,
  MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,NV Nevada,
  NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,OH Ohio,OK Oklahoma,
  OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,
  WV West Virginia,VA Virginia,WA Washington,WI Wisconsin,WY Wyoming`
    .split(/,\s*/)
    .map((entry) => ({ code: entry.slice(0, 2), name: entry.slice(3) }));
