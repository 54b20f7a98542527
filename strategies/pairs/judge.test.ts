import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgePair } from './judge.ts';

type Given = string | { title: string; id?: string; rules?: string; close?: string };

function sideOf(given: Given) {
  const { title, id = '', rules, close } = typeof given === 'string' ? { title: given } : given;
  return { id, title, rules, closeAtMs: close === undefined ? undefined : Date.parse(close) };
}

function outcomeOf(kalshi: Given, polymarket: Given) {
  const { verdict, inverted, findings } = judgePair(sideOf(kalshi), sideOf(polymarket));
  const outcome = verdict === 'same' ? (inverted ? 'inverted' : 'aligned') : verdict;
  return { outcome, why: findings.map(({ text }) => text).join(' ') };
}

const table = (name: string, cases: [expected: string, kalshi: Given, polymarket: Given][]) =>
  describe(name, () => {
    test.for(cases)('%s: %j and %j', ([expected, kalshi, polymarket]) => {
      const { outcome, why } = outcomeOf(kalshi, polymarket);
      expect(outcome, why).toBe(expected);
    });
  });

table('subjects', [
  [
    'aligned',
    'Will Ada Quill win the 2031 Turner Prize?: Ada Quill',
    'Will Ada Quill win the Turner Prize in 2031?',
  ],
  ['unsure', 'D House, R Senate in 2030?', 'R House, D Senate in 2030?'],
  ['unsure', 'Will the bank hold-hike-hold in 2031?', 'Will the bank hold-hike-hike in 2031?'],
  [
    'aligned',
    'Will Ada Quill be the Republican nominee for Governor in Ohio in 2030?',
    'Will Ada Quill win the 2030 Ohio Governor Republican primary election?',
  ],
  [
    'aligned',
    { title: 'Will Ada Quill win the next Peruvian presidential election?', id: 'KXPERU-31-AQ' },
    'Will Ada Quill win the 2031 Peru presidential election?',
  ],
  [
    'aligned',
    'Will Bo Reed win the 2031 NBA Rookie of the Year award?',
    'Will Bo Reed be the 2030-31 NBA Rookie of the Year?',
  ],
  [
    'aligned',
    { title: 'Will Tarn win Best Picture at the Oscars?', close: '2027-03-20' },
    { title: 'Will Tarn win Best Picture at the 99th Academy Awards?', close: '2027-03-14' },
  ],
  [
    'unsure',
    'Will Ada Quill be the 2032 Democratic presidential nominee?',
    'Will Ada Quill win the 2032 Democratic presidential primary?',
  ],
  ['unsure', 'Will Ada Quill leave the cabinet next in 2031?', 'Will Ada Quill leave the cabinet in 2031?'],
  ['unsure', 'Will Acme or Zenith IPO first before 2031?', 'Will Acme or Zenith IPO first before 2031?'],
  ['unsure', 'Will the US leave the WHO in 2031?', 'Will the US leave in 2031?'],
  [
    'aligned',
    'Will Inês Prado win the 2030 Lisbon mayoral race?',
    'Ines Prado wins the Lisbon mayoral election in 2030?',
  ],
  [
    'aligned',
    'Who will win the 2030 Ohio governor election?: Republican party',
    'Will the GOP win the Ohio gubernatorial race in 2030?',
  ],
  [
    'aligned',
    '2032 U.S. Presidential Election winner?: Ada Quill',
    'Will Ada Quill win the 2032 US Presidential Election?',
  ],
  [
    'aligned',
    'Will Ada Quill be the Democratic Presidential nominee in 2032?',
    'Will Ada Quill win the 2032 Democratic presidential nomination?',
  ],
  ['aligned', 'Who will Trump pardon before 2029?: Bo Reed', 'Will Donald Trump pardon Bo Reed before 2029?'],
  [
    'aligned',
    "Will Democrats win Oregon's 4th District in 2030?",
    'Will the Democratic Party win the OR-04 House seat in 2030?',
  ],
  [
    'aligned',
    'Will Democrats control the House in 2030?',
    'Will the Democratic Party win the U.S. House in 2030?',
  ],
  [
    'aligned',
    'Will Denver win the 2031 Pro Basketball Finals?',
    'Will the Denver Nuggets win the 2031 NBA Finals?',
  ],
  [
    'aligned',
    'Will Buffalo win the 2031 Pro Football Championship?',
    'Will the Buffalo Bills win Super Bowl 2031?',
  ],
  [
    'aligned',
    'Will Los Angeles D win the 2031 Pro Baseball Championship?',
    'Will the Los Angeles Dodgers win the 2031 World Series?',
  ],
  ['aligned', "Will Peru win the 2030 Men's World Cup?", 'Will Peru win the 2030 FIFA World Cup?'],
  ['aligned', 'Will there be a recession in 2031?', 'US recession in 2031?'],
  [
    'aligned',
    'Will Ada J. Quill win the 2031 Nobel Peace Prize?',
    'Will Ada Quill win the Nobel Peace Prize in 2031?',
  ],
  [
    'aligned',
    'Will Ada Quill resign before 2031?',
    { title: 'Quill resigns before 2031?', rules: 'This market will resolve to "Yes" if Ada Quill resigns.' },
  ],
  [
    'different',
    'Will Ada Quill win the 2030 Ohio Senate race?',
    'Will Bo Quill win the 2030 Ohio Senate race?',
  ],
  ['different', 'Will Democrats win OR-4 in 2030?', 'Will Democrats win OR-5 in 2030?'],
  [
    'different',
    'Will Los Angeles C win the 2031 NBA Finals?',
    'Will the Los Angeles Lakers win the 2031 NBA Finals?',
  ],
  [
    'different',
    'Will Ada Quill win the 2030 Ohio governor race?',
    'Will Ada Quill win the 2030 Ohio lieutenant governor race?',
  ],
  ['different', 'Will Peru win the 2030 World Cup?', "Will Peru win the 2030 Women's World Cup?"],
  [
    'different',
    'Will Peru reach the 2030 World Cup final?',
    'Will Peru reach the 2030 World Cup semifinals?',
  ],
  ['different', 'Will GPT-7 be released before 2031?', 'Will GPT-7.5 be released before 2031?'],
  ['different', 'Will Party A win the 2030 election?', 'Will Party B win the 2030 election?'],
  ['unsure', 'Will Denver make the 2031 NBA Finals?', 'Will Denver win the 2031 NBA Finals?'],
  ['unsure', 'Will Peru win the 2030 World Cup?', 'Will Peru be in the 2030 World Cup?'],
  [
    'unsure',
    'Will Democrats win the 2030 Virginia Senate race?',
    'Will Democrats win the 2030 West Virginia Senate race?',
  ],
  [
    'unsure',
    'Will Democrats win the Ohio Senate race in 2030?',
    'Will Democrats control the Ohio Senate in 2030?',
  ],
  ['unsure', 'Will Trump run in 2032?', 'Will Donald Trump Jr. run in 2032?'],
  ['unsure', 'Will Ada Quill win the 2031 prize?', 'Will Ada Quinl win the 2031 prize?'],
  ['unsure', 'Will Reform win a seat in the 2029 UK election?', 'Will Reform win the 2029 UK election?'],
  ['unsure', 'Will Ruritania invade Borduria before 2031?', 'Will Borduria invade Ruritania before 2031?'],
  [
    'unsure',
    'Will Ruritania invade Borduria before 2031?',
    'Will Ruritania be invaded by Borduria before 2031?',
  ],
  ['unsure', 'Will Ada Quill be sued before 2031?', 'Will Ada Quill sue before 2031?'],
  ['unsure', 'Will Ruritania be attacked before 2031?', 'Will Ruritania attack before 2031?'],
  ['unsure', 'Who will Trump endorse in 2031?: Bo Reed', 'Will Bo Reed endorse Trump in 2031?'],
  [
    'unsure',
    'Will Acme or Zenith IPO first before 2031?: Acme',
    'Will Acme or Zenith IPO first before 2031? (YES is Zenith)',
  ],
  [
    'unsure',
    'Democrats win the House and Republicans the Senate in 2030?',
    'Republicans win the House and Democrats the Senate in 2030?',
  ],
  ['unsure', 'Will Ada Quill and Bo Reed resign in 2031?', 'Will Ada Quill or Bo Reed resign in 2031?'],
  ['unsure', 'Will another party win the 2030 election?', 'Will another party win the 2030 election?'],
  ['unsure', 'Who will win the 2031 Turner Prize?', 'Who will win the 2031 Turner Prize?'],
  ['unsure', 'Will Trump say "winner" in March 2031?', 'Will Trump say "winning" in March 2031?'],
  ['unsure', '', ''],
]);

const btc = (words: string, when = 'on March 3, 2031') => `Will Bitcoin be ${words} ${when}?`;
const cpi = (words: string) => `Will CPI inflation be ${words} in March 2031?`;

table('thresholds and direction', [
  [
    'aligned',
    'Fed decision in Mar 2031?: Cut 25bps',
    'Will the Fed decrease interest rates by 25 bps after the March 2031 meeting?',
  ],
  [
    'aligned',
    'Fed decision in Mar 2031?: Fed maintains rate',
    'Will there be no change in Fed interest rates after the March 2031 meeting?',
  ],
  [
    'aligned',
    'Will the Federal Reserve Hike rates by 0bps at their March 2031 meeting?',
    'No change in Fed interest rates after March 2031 meeting?',
  ],
  ['aligned', btc('above $150,000'), 'Will the price of BTC be over $150k on Mar 3, 2031?'],
  ['aligned', 'Bitcoin price on Mar 3, 2031?: $150,000 or above', btc('above $150K')],
  ['aligned', btc('above $149,999.99'), btc('at least $150,000')],
  ['aligned', cpi('between 2.5% and 3%'), cpi('2.5-3.0%')],
  ['aligned', 'Will Bitcoin reach $1 million before 2031?', 'Will Bitcoin hit $1m before 2031?'],
  [
    'aligned',
    'Will the Federal Reserve cut rates by 25bps at their March 2031 meeting?',
    'Fed decreases interest rates by 25 bps after March 2031 meeting?',
  ],
  [
    'aligned',
    'Highest temperature in NYC on Mar 3, 2031?: 60° to 61°',
    'Will the highest temperature in New York City be between 60-61°F on March 3, 2031?',
  ],
  ['inverted', cpi('above 3%'), cpi('3% or below')],
  ['inverted', btc('above $150,000'), btc('below $150,000')],
  ['inverted', 'Will the Tarn bridge open before 2031?', 'Will the Tarn bridge fail to open before 2031?'],
  [
    'inverted',
    'Will there be a government shutdown in 2031?',
    'Will there be no government shutdown in 2031?',
  ],
  ['aligned', cpi('above 3%'), 'Will CPI inflation not be at most 3% in March 2031?'],
  ['different', cpi('above 3%'), cpi('above 3.1%')],
  ['different', cpi('above 0.1%'), cpi('above -0.1%')],
  ['different', btc('above $150k'), btc('above $150m')],
  ['different', btc('above $150k', 'before 2031'), btc('below $150k', 'before 2031')],
  ['different', 'Will Ada Quill win by more than 5% in 2030?', 'Will Ada Quill win by 5% or less in 2030?'],
  [
    'different',
    'Will the Fed cut rates by 25bps in March 2031?',
    'Will the Fed cut rates by 50bps in March 2031?',
  ],
  [
    'unsure',
    'Will the Fed cut rates by 25bps in March 2031?',
    'Will the Fed hike rates by 25bps in March 2031?',
  ],
  [
    'unsure',
    'Will the Fed cut rates by >25bps in March 2031?',
    'Will the Fed cut rates by 50+ bps in March 2031?',
  ],
  ['unsure', cpi('above 3%'), cpi('at least 3%')],
  ['unsure', cpi('above 3%'), cpi('below 3%')],
  ['unsure', 'Will Bitcoin reach $150k on March 3, 2031?', btc('above $150k')],
  [
    'unsure',
    'Will it be above 20°C in Oslo on Mar 3, 2031?',
    'Will it be above 20°F in Oslo on Mar 3, 2031?',
  ],
  ['unsure', 'Will Ada Quill and Bo Reed run in 2032?', 'Will Ada Quill and Bo Reed not run in 2032?'],
]);

const bridge = (when: string, more = {}) => ({ title: `Will the Tarn bridge open ${when}?`, ...more });
const ohio = (when: string, more = {}) => ({
  title: `Will Democrats win the Ohio governor race ${when}?`,
  ...more,
});

table('times', [
  ['aligned', bridge('before Jul 1, 2030'), bridge('by June 30', { close: '2030-06-30' })],
  ['aligned', bridge('before July 2030'), bridge('by 2030-06-30')],
  ['aligned', bridge('before 2031'), bridge('by the end of 2030')],
  ['aligned', bridge('this year', { close: '2031-01-01T15:00Z' }), bridge('in 2030')],
  ['aligned', bridge('by 2031', { close: '2031-01-01T15:00Z' }), bridge('before 2031')],
  ['aligned', bridge('', { close: '2030-07-01T14:00Z' }), bridge('by June 30, 2030')],
  ['aligned', ohio('', { id: 'kalshi:GOVOH-30-D' }), ohio('in 2030')],
  ['aligned', ohio('', { close: '2031-11-05' }), ohio('in 2030', { close: '2030-11-05' })],
  [
    'aligned',
    'Will Leeds win the 2031 Premier League?',
    'Will Leeds win the 2030–31 English Premier League?',
  ],
  ['different', ohio('', { id: 'kalshi:GOVOH-34-D' }), ohio('in 2030')],
  ['different', bridge('before 2031'), bridge('in 2031')],
  ['different', bridge('by June 30', { close: '2031-07-01' }), bridge('by June 30', { close: '2030-06-30' })],
  ['different', bridge('on June 30, 2030'), bridge('by June 30, 2030')],
  ['different', bridge('after June 30, 2030'), bridge('by June 30, 2030')],
  [
    'different',
    btc('above $150k', 'on Mar 3, 2031 at 5pm EST'),
    btc('above $150k', 'on March 3, 2031 at 12PM ET'),
  ],
  ['unsure', btc('above $150k', 'on Mar 3, 2031 at 5pm EST'), btc('above $150k')],
  ['unsure', bridge('before June 30, 2030'), bridge('by June 30, 2030')],
  ['unsure', bridge('by 2031'), bridge('before 2031')],
  ['unsure', bridge('in June 2030'), bridge('by June 30, 2030')],
  ['unsure', bridge(''), bridge('')],
  ['unsure', bridge('', { close: '2035-01-01' }), bridge('', { close: '2030-12-31' })],
  ['unsure', ohio('', { close: '2035-11-05' }), ohio('in 2030', { close: '2030-11-05' })],
  ['unsure', 'Will Bo Reed win the 2031 NFL MVP?', 'Will Bo Reed win the 2030-31 NFL MVP?'],
]);

const ruled = (rules: string) => ({ title: 'Will Acme name a chief before 2031?', rules });
const kalshiRule = 'If Acme names a chief before Jan 1, 2031, then the market resolves to Yes.';
const polymarketRule =
  'This market will resolve to "Yes" if Acme names a chief by December 31, 2030, 11:59 PM ET.';

table('rules', [
  ['aligned', ruled(kalshiRule), ruled(polymarketRule)],
  ['different', ruled(kalshiRule), ruled(polymarketRule.replace('December 31', 'June 30'))],
  ['unsure', ruled(kalshiRule), ruled(polymarketRule.replace('names', 'announces'))],
  [
    'unsure',
    ruled(`${kalshiRule} An interim chief counts.`),
    ruled(`${polymarketRule} An interim chief will not count.`),
  ],
  ['unsure', ruled(`${kalshiRule} The source is Forbes.`), ruled(`${polymarketRule} The source is Gallup.`)],
  [
    'unsure',
    ruled(kalshiRule.replace('Acme', 'Acme Mining')),
    ruled(polymarketRule.replace('Acme', 'Acme Foods')),
  ],
  ['unsure', ruled(''), ruled(polymarketRule.replace('December 31', 'June 30'))],
  ['unsure', ruled(kalshiRule), ruled(polymarketRule.replace('"Yes"', '"No"'))],
]);

table('small words and their order', [
  ['unsure', 'Will inflation rise above 3% in 2031?', 'Will inflation rise by more than 3% in 2031?'],
  [
    'unsure',
    'Will there be over 3 Atlantic hurricanes in 2031?',
    'Will there be over 3 Atlantic major hurricanes in 2031?',
  ],
  ['unsure', 'Will Bo Reed win a PGA tournament in 2031?', 'Will Bo Reed win the 2031 PGA Championship?'],
  ['inverted', 'Will Reform win more than 51 seats in 2031?', 'Will Reform win 51 or fewer seats in 2031?'],
  [
    'unsure',
    'Will Ada Quill announce she will not run in 2032?',
    'Will Ada Quill announce she will run in 2032?',
  ],
  [
    'unsure',
    'Will Congress pass a budget that does not cut taxes in 2031?',
    'Will Congress pass a budget that cuts taxes in 2031?',
  ],
  [
    'unsure',
    'Will a Republican not vote for the bill in 2031?',
    'Will a Republican vote for the bill in 2031?',
  ],
  [
    'unsure',
    'Will the Senate vote on the Tarn Act in 2031?',
    'Will the Senate vote for the Tarn Act in 2031?',
  ],
  ['unsure', 'Will Bo Reed play for Spain in 2031?', 'Will Bo Reed play in Spain in 2031?'],
  ['unsure', 'Will Acme move from Ohio to Texas in 2031?', 'Will Acme move from Texas to Ohio in 2031?'],
  ['unsure', 'Will ETH/BTC be above 0.05 on March 3, 2031?', 'Will BTC/ETH be above 0.05 on March 3, 2031?'],
  [
    'unsure',
    'Will Quill and Reed be the 2032 Democratic ticket?',
    'Will Reed and Quill be the 2032 Democratic ticket?',
  ],
  [
    'unsure',
    'Will Bitcoin be above $100k through June 30, 2031?',
    'Will Bitcoin be above $100k by June 30, 2031?',
  ],
  ['unsure', 'Will Peru win the World Cup in 2034?', 'Will Peru win the World Cup before 2035?'],
  ['unsure', 'Will Israel strike Iran and Iraq in 2031?', 'Will Israel and Iraq strike Iran in 2031?'],
  ['unsure', 'Will the US sell Tarn to China in 2031?', 'Will the US sell China to Tarn in 2031?'],
  [
    'unsure',
    'Will Ada Quill replace Bo Reed with Cy Moss in 2031?',
    'Will Ada Quill replace Cy Moss with Bo Reed in 2031?',
  ],

  ['unsure', 'Will Acme buy a rival before 2031?', 'Will a rival buy Acme before 2031?'],
  ['unsure', 'Will the Fed cut rates to 3% in 2031?', 'Will the Fed cut rates by 3% in 2031?'],
  ['aligned', 'Will Quill and Reed meet before 2031?', 'Will Reed meet with Quill before 2031?'],
  ['aligned', 'Will Ada Quill leave as CEO of Acme before 2031?', 'Ada Quill out as Acme CEO before 2031?'],
  ['inverted', 'Will the Fed cut rates in 2031?', 'Will no Fed rate cuts happen in 2031?'],
]);

table("an event's title and its market's answer", [
  ['different', 'How low will Bitcoin get in 2031?: $50,000', 'Will Bitcoin reach $50,000 in 2031?'],
  ['aligned', 'Who will IPO before 2031?: Acme', 'Acme IPO before 2031?'],
  ['aligned', 'Which companies will be acquired before 2031?: Acme', 'Will Acme be acquired before 2031?'],
  ['aligned', '2031 Game of the Year?: Tarn II', 'Will Tarn 2 win Game of the Year 2031?'],
  ['unsure', '2031 Game of the Year nominees?: Tarn II', 'Will Tarn 2 win Game of the Year 2031?'],
  [
    'aligned',
    'Which party will win the U.S. House in 2030?: Democratic party',
    'Will the Democrats control the House after the 2030 Midterm elections?',
  ],
  [
    'aligned',
    'Will Democrats win the 2030 Ohio Senate race?: Democratic party',
    'Will the Democrats win the Ohio Senate race in 2030?',
  ],
  [
    'aligned',
    '2031 Stanley Cup Champion?: Boston Bruins',
    'Will the Boston Bruins win the 2031 NHL Stanley Cup?',
  ],
  [
    'aligned',
    'How high will Bitcoin get in 2031?: Above $149,999.99',
    'Will Bitcoin reach $150,000 in 2031?',
  ],
  ['aligned', 'How low will Bitcoin get in 2031?: Below $50,000', 'Will Bitcoin dip to $50,000 in 2031?'],
  ['different', 'How low will Bitcoin get in 2031?: Below $50,000', 'Will Bitcoin reach $50,000 in 2031?'],
  [
    'aligned',
    'Will the high temp in Oslo be >70° on Jul 3, 2031?: 71° or above',
    'Will the highest temperature in Oslo be 71°F or higher on July 3, 2031?',
  ],
  [
    'inverted',
    'Will the high temp in Oslo be >70° on Jul 3, 2031?',
    'Will the highest temperature in Oslo be 70°F or below on July 3, 2031?',
  ],
  [
    'different',
    'Will the high temp in Oslo be >70° on Jul 3, 2031?',
    'Will the highest temperature in Oslo be 70°F or higher on July 3, 2031?',
  ],
]);

const titled = (title: string, kalshi: string, polymarket: string): [Given, Given] => [
  { title, rules: kalshi && `If ${kalshi}, then the market resolves to Yes.` },
  { title, rules: `This market will resolve to "Yes" if ${polymarket}.` },
];
const gas = 'Will gas be above $4 in June 2031?';
const gold = 'Will gold be above $4,000 on March 3, 2031?';

table('what equal titles hide', [
  [
    'unsure',
    ruled(`${kalshiRule} A co-chief counts.`),
    ruled(`${polymarketRule} Co-chiefs will not qualify.`),
  ],
  [
    'aligned',
    ruled(`${kalshiRule} A co-chief counts.`),
    ruled(`${polymarketRule} Co-chiefs will also qualify.`),
  ],
  [
    'unsure',
    ...titled('Tarn ceasefire in 2031?', 'a ceasefire begins', 'a ceasefire lasts at least 30 days'),
  ],
  [
    'aligned',
    ohio('', {
      id: 'GOVOH-30-D',
      rules: 'If a Democrat is sworn in for the term beginning in 2031, then the market resolves to Yes.',
    }),
    ohio('in 2030', { rules: 'This market will resolve according to the winner of the 2030 election.' }),
  ],
  [
    'unsure',
    {
      title: btc('above $100k', 'by end of 2031'),
      rules: 'If Bitcoin is above $100,000 on Jan 1, 2032, the market resolves to Yes.',
    },
    'Will Bitcoin reach $100k by December 31, 2031?',
  ],
  [
    'unsure',
    {
      title: 'Will Acme release the Tarn 2 in 2031?',
      rules: 'If Acme releases a Tarn 2, plain or Max, the market resolves to Yes.',
    },
    'Will Acme release the Tarn 2 Max in 2031?',
  ],
  [
    'unsure',
    { title: 'Pro Basketball Champion: Minnesota', id: 'KXWNBA-31-MIN' },
    'Will the Minnesota Timberwolves win the 2031 NBA Finals?',
  ],
  [
    'unsure',
    ruled(`${kalshiRule} An announcement does not count.`),
    ruled(`${polymarketRule} An announcement will resolve this market to "Yes".`),
  ],
  [
    'aligned',
    { title: 'Will Acme be acquired this year?: Before 2032', close: '2032-01-01T15:00Z' },
    'Will Acme be acquired before 2032?',
  ],
  [
    'aligned',
    ...titled(cpi('above 3%'), 'CPI is above 3% in March 2031', 'CPI is more than 3.0% in March 2031'),
  ],
  ['unsure', ...titled(cpi('above 3%'), 'CPI is above 3% in March 2031', 'CPI is 3% or more in March 2031')],
  ['unsure', ...titled(cpi('above 3%'), 'CPI is above 3% in March 2031', 'CPI is above 3% in April 2031')],
  ['unsure', ...titled(cpi('above 3%'), '', 'CPI is above 3.5% in March 2031')],
  [
    'unsure',
    ...titled(
      'Will Acme sell over 400,000 cars in 2031?',
      'Acme sells more than 400,000 cars',
      'Acme sells more than 450,000 cars',
    ),
  ],
  ['unsure', ...titled(gas, 'gas is above $4 on June 30, 2031', 'gas is above $4 on any day in June 2031')],
  [
    'aligned',
    ...titled(
      gold,
      'gold is above $4,000 at 12 PM ET on March 3, 2031',
      'gold is above $4,000 at 12:00 ET on March 3, 2031',
    ),
  ],
  [
    'unsure',
    ...titled(
      gold,
      'gold is above $4,000 at 5 PM ET on March 3, 2031',
      'gold is above $4,000 at 12:00 ET on March 3, 2031',
    ),
  ],
  [
    'unsure',
    ...titled(
      'Will Acme IPO before 2032?',
      'Acme confirms an IPO',
      'Acme completes an IPO, as shown by its announcements',
    ),
  ],
  [
    'unsure',
    ...titled(
      'Will the Tarn Act pass in 2031?',
      'the Tarn Act is signed into law',
      'the Tarn Act is approved by either chamber',
    ),
  ],
  [
    'unsure',
    ...titled(
      'Recession in 2031?',
      'there are two consecutive quarters of decline',
      'a recession is declared',
    ),
  ],
  [
    'unsure',
    ...titled(
      'Will Quill win the 1st round in 2031?',
      'Quill has the most votes',
      'Quill has a majority of the votes',
    ),
  ],
  [
    'unsure',
    ...titled(
      'Will Quill win Best Actor in 2031?',
      'Quill wins at the BAFTA Film Awards',
      'Quill wins at the Academy Awards',
    ),
  ],
  [
    'unsure',
    { title: btc('above $150k'), close: '2031-03-03T22:00Z' },
    { title: btc('above $150k'), close: '2031-03-03T17:00Z' },
  ],
  ['unsure', bridge('in 2031', { close: '2031-12-31' }), bridge('in 2031', { close: '2031-06-30' })],
  [
    'unsure',
    { title: 'Will Ada Quill win the election?', close: '2031-03-01' },
    { title: 'Will Ada Quill win the election?', close: '2031-04-10' },
  ],
]);

const nba = (yes: string, series = 'GAME') => ({
  id: `kalshi:KXNBA${series}-31JAN09UTADEN-X`,
  title: `Utah at Denver: ${yes}`,
});
const listed = (title: string, when = 'January 9 at 9:00PM ET', league = 'NBA') => ({
  title,
  rules: `In the upcoming ${league} game, scheduled for ${when}: If the game is postponed, this market will remain open.`,
  close: '2031-01-10T02:00Z',
});
const mlb = { id: 'KXMLBGAME-31JUN041310NYMCHC-CHC', title: 'New York M vs Chicago C Winner?' };
const epl = (yes: string) => ({ id: 'KXEPLGAME-31FEB01LEEFUL-X', title: `Leeds United vs Fulham: ${yes}` });
const slugged = (id: string, title: string) => ({ id, title });

table('games', [
  [
    'unsure',
    nba('Denver wins by over 6.5 points', 'SPREAD'),
    {
      id: 'asc-nba-uta-den-2031-01-09',
      title: 'Will the Utah Jazz cover +6.5 vs the Denver Nuggets?',
      rules: 'This market will settle to Yes if the Denver Nuggets win by more than 6.5 points.',
    },
  ],
  [
    'unsure',
    { ...nba('Utah'), rules: 'If Utah wins, the market resolves to Yes. Overtime does not count.' },
    listed('Jazz vs. Nuggets'),
  ],
  ['different', nba('Regulation Time Winner: Utah'), listed('Jazz vs. Nuggets')],
  ['aligned', nba('Utah'), listed('Jazz vs. Nuggets (YES is Jazz)')],
  ['inverted', nba('Denver'), listed('Jazz vs. Nuggets')],
  ['aligned', nba('Denver'), listed('Nuggets vs. Jazz')],
  ['inverted', mlb, listed('Mets vs. Cubs', 'June 4, 2031 at 1:10PM ET', 'MLB')],
  ['aligned', epl('Fulham'), 'Will Fulham FC win on 2031-02-01?'],
  [
    'aligned',
    epl('Tie'),
    listed('Will Leeds United FC vs. Fulham FC end in a draw?', 'February 1, 2031', 'EPL'),
  ],
  [
    'aligned',
    nba('Denver wins by over 6.5 points', 'SPREAD'),
    listed('Spread: Nuggets (-6.5) (YES is Nuggets)'),
  ],
  [
    'inverted',
    nba('Denver wins by over 6.5 points', 'SPREAD'),
    slugged(
      'asc-nba-uta-den-2031-01-09',
      'Will the Utah Jazz cover +6.5 vs the Denver Nuggets in UTA vs DEN?',
    ),
  ],
  ['aligned', nba('Over 230.5 points scored', 'TOTAL'), listed('Jazz vs. Nuggets: O/U 230.5 (YES is Over)')],
  [
    'inverted',
    nba('Over 230.5 points scored', 'TOTAL'),
    listed('Jazz vs. Nuggets: O/U 230.5 (YES is Under)'),
  ],
  [
    'aligned',
    nba('Rebounds: Bo Reed: 8+', 'REB'),
    slugged('astatc-nba-uta-den-2031-01-09', 'Will Bo Reed record at least 8 rebounds in Utah vs Denver?'),
  ],
  ['aligned', nba('Rebounds: Bo Reed: 8+', 'REB'), listed('Bo Reed: Rebounds O/U 7.5 (YES is Over)')],
  [
    'aligned',
    { ...epl('Both Teams to Score'), id: 'KXEPLBTTS-31FEB01LEEFUL' },
    listed('Leeds United FC vs. Fulham FC: Both Teams to Score', 'February 1, 2031', 'EPL'),
  ],
  [
    'inverted',
    { id: 'KXATPMATCH-31MAY02REEQUI-QUI', title: 'Reed vs Quill' },
    slugged('aec-atp-boree-alqui-2031-05-02', 'Bo Reed vs. Al Quill'),
  ],
  ['aligned', { title: 'Will the Jazz beat the Nuggets on January 9, 2031?' }, listed('Jazz vs. Nuggets')],
  ['different', nba('Utah'), listed('Jazz vs. Nuggets', 'January 11 at 9:00PM ET')],
  ['unsure', nba('Utah'), slugged('nba-uta-den-2031-01-10', 'Jazz vs. Nuggets')],
  ['different', nba('Utah'), listed('Jazz vs. Suns')],
  ['different', nba('Utah'), listed('Jazz vs. Nuggets: 1H Moneyline')],
  ['different', nba('Utah'), listed('Spread: Jazz (-1.5)')],
  ['different', { ...nba('Utah'), id: 'KXNCAAMBGAME-31JAN09UTADEN-UTA' }, listed('Jazz vs. Nuggets')],
  ['different', nba('Denver wins by over 6.5 points', 'SPREAD'), listed('Spread: Jazz (-6.5)')],
  ['different', nba('Over 230.5 points scored', 'TOTAL'), listed('Jazz vs. Nuggets: O/U 231.5')],
  ['different', nba('Rebounds: Bo Reed: 8+', 'REB'), listed('Bo Reed: Rebounds O/U 8.5 (YES is Over)')],
  ['different', mlb, listed('Mets vs. Cubs', 'June 4, 2031 at 7:10PM ET', 'MLB')],
  ['different', mlb, listed('Yankees vs. Cubs', 'June 4, 2031 at 1:10PM ET', 'MLB')],
  ['different', epl('Fulham'), 'Will Leeds United FC win on 2031-02-01?'],
  ['unsure', nba('Winner?'), listed('Jazz vs. Nuggets')],
  ['unsure', nba('Utah'), 'Jazz vs. Nuggets'],
  ['unsure', nba('Spread', 'SPREAD'), listed('Spread: Nuggets (-6.5)')],
  [
    'unsure',
    nba('Team Total: Denver over 110.5 points scored', 'TEAMTOTAL'),
    listed('Jazz vs. Nuggets: O/U 110.5'),
  ],
  [
    'different',
    nba('Team Total: Denver over 110.5 points scored', 'TEAMTOTAL'),
    listed('Jazz vs. Nuggets: Jazz Team Total: O/U 110.5'),
  ],
  ['unsure', nba('Over 230 points scored', 'TOTAL'), listed('Jazz vs. Nuggets: O/U 230')],
  ['unsure', nba('First Half Winner: Denver', '1HWINNER'), listed('Jazz vs. Nuggets: 1H Moneyline')],
  ['unsure', epl('Fulham'), listed('Leeds United vs. Fulham', 'February 1, 2031', 'EPL')],
  [
    'unsure',
    { id: 'KXNCAAFGAME-31SEP06OHIOUTAH-UTAH', title: 'Ohio vs Utah Winner?' },
    listed('Ohio State vs. Utah', 'September 6, 2031', 'CFB'),
  ],
  [
    'unsure',
    { id: 'KXKBOGAME-31JUN040530KIALOT-KIA', title: 'Kia Tigers vs Lotte Giants' },
    slugged('kbo-kia-lot-2031-06-04', 'Kia Tigers vs. Lotte Giants'),
  ],
]);

table('grammar that is not understood', [
  ['unsure', 'Will Ada Quill run for mayor in 2031?', 'Will Ada Quill run with the mayor in 2031?'],
  ['unsure', 'Will Ada Quill win Wimbledon in 2031?', 'Will Ada Quill win at Wimbledon in 2031?'],
  ['unsure', 'Will Acme be the top seller in 2031?', 'Will Acme be a top seller in 2031?'],
  ['unsure', 'Will Acme close its mine in 2031?', 'Will Acme close a mine in 2031?'],
  ['unsure', 'Will Quill win the 2031 Peru election?', "Will Quill's party win the 2031 Peru election?"],
  ['unsure', "Will Quill's head of staff resign in 2031?", 'Will Quill resign as head of staff in 2031?'],
  ['unsure', 'Will Acme drop the plan to expand in 2031?', 'Will Acme plan to expand the drop in 2031?'],
  ['aligned', 'Will there be a recession in Chile in 2031?', 'Chile recession in 2031?'],
  ['aligned', 'Will Quill and Reed leave Acme in 2031?', 'Will Reed and Quill leave Acme in 2031?'],
  ['aligned', 'Will Quill meet Reed in 2031?', 'Will Quill meet with Reed in 2031?'],
]);

const opening = (rules: string) => ({ title: 'Will Acme open a mine in 2031?', rules });
const plainOpening = (more = '') =>
  opening(`If Acme opens a mine in 2031, then the market resolves to Yes. ${more}`);
const openingIf = (rest: string) => opening(`This market will resolve to "Yes" if Acme opens ${rest}`);

table('fine print that is not understood', [
  ['aligned', plainOpening(), openingIf('a mine during 2031. Otherwise, this market will resolve to "No".')],
  ['aligned', plainOpening(), openingIf('a mine in 2031. The resolution source will be credible reporting.')],
  ['aligned', plainOpening('It must be staffed.'), openingIf('a mine in 2031. It must be staffed.')],
  ['unsure', plainOpening(), openingIf('a copper mine in 2031.')],
  ['unsure', plainOpening(), openingIf('a mine or a quarry in 2031.')],
  ['unsure', plainOpening(), openingIf('a mine (underground only) in 2031.')],
  ['unsure', plainOpening(), openingIf('a mine in 2031, excluding reopenings.')],
  ['unsure', plainOpening(), openingIf('a mine in 2031. It must be staffed.')],
  ['unsure', plainOpening('It must be staffed.'), openingIf('a mine in 2031. It must not be staffed.')],
  ['unsure', plainOpening('The source is Acme.'), openingIf('a mine in 2031. The source is the ministry.')],
  [
    'unsure',
    plainOpening('If it is postponed, the market stays open.'),
    openingIf('a mine in 2031. If it is postponed, this market will resolve to "No".'),
  ],
]);

test('any text gets a verdict with a reason, and the same always has a direction', async () => {
  const pieces =
    'Will vs at win not by before above $5k 2031 May 31 Feb : ? ( ) (YES is - + O/U 2.5 Utah NBA Spread: constructor __proto__ \\ * 😀 Q4 5pm'.split(
      ' ',
    );
  const text = fc.oneof(
    fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((words) => words.join(' ')),
    fc.string({ unit: 'binary' }),
  );
  const id = fc.oneof(text, fc.constantFrom('KXNBAGAME-31JAN99UTADEN-UTA', 'nba-a-b-2031-99-99'));
  const side = fc.record({
    id,
    title: text,
    rules: text,
    closeAtMs: fc.option(
      fc.integer({ min: 0, max: 2e9 }).map((at) => at * 1e4),
      { nil: undefined },
    ),
  });
  await fc.assert(
    fc.property(side, side, fc.boolean(), (kalshi, other, isCopy) => {
      const { verdict, inverted, findings } = judgePair(kalshi, isCopy ? kalshi : other);
      expect(findings.length).toBeGreaterThan(0);
      expect(verdict !== 'same' || inverted !== undefined).toBe(true);
    }),
    { seed: 5, numRuns: 1_500 },
  );
});
