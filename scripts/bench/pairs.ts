// The time to match 10,000 markets against 10,000.
import { cpus, loadavg } from 'node:os';
import { DAY_MS } from '#strategies/pairs/calendar.ts';
import { rosters } from '#strategies/pairs/games/rosters.ts';
import { searchForPairs } from '#strategies/pairs/propose.ts';
import type { Side } from '#strategies/pairs/side.ts';
import { states } from '#strategies/pairs/vocabulary.ts';

const MARKETS = 10_000;
const SECONDS_MAX = 10;
const START_MS = Date.UTC(2031, 0, 5, 17);

const syllables = [
  'ba',
  'del',
  'fin',
  'gor',
  'ha',
  'kel',
  'lu',
  'mar',
  'nor',
  'pe',
  'ros',
  'tan',
  'vi',
  'wen',
  'zo',
];
const nameOf = (number: number): string =>
  [1, 15, 225]
    .map((place) => syllables[Math.floor(number / place) % 15])
    .join('')
    .replace(/^./, (first) => first.toUpperCase());
const teams = rosters
  .nba!.split(/,\s*/)
  .map((entry) => entry.split('/'))
  .filter(([place]) => place !== 'Los Angeles');
const dateFormat = new Intl.DateTimeFormat('en-US', { dateStyle: 'long', timeZone: 'UTC' });

/** About as long as the venues' own. */
const FINE_PRINT =
  ' If the event is postponed, this market will remain open until it has been completed. If it is canceled, this market will resolve 50-50. The primary source is official information, though a consensus of credible reporting may be used.'.repeat(
    3,
  );

/** The same question in each venue's words. Neighbours differ only in a person, a threshold, a date or a line. */
function twinsOf(number: number): [Side, Side] {
  const turn = Math.floor(number / 4);
  const closeAtMs = START_MS + Math.floor(turn / 50) * DAY_MS;
  const date = dateFormat.format(closeAtMs);
  const person = `${nameOf(turn % 40)} ${nameOf(turn + 500)}`;
  const state = states[turn % 50]!.name;
  const [away, home] = [teams[(turn % 10) * 2]!, teams[(turn % 10) * 2 + 1]!];
  const line = 220.5 + (Math.floor(turn / 10) % 5);
  const dollars = (80_000 + (turn % 50) * 500).toLocaleString('en-US');
  const [kalshi, polymarket, condition] = [
    [
      `Who will win the 2032 ${state} governor election?: ${person}`,
      `Will ${person} win the ${state} gubernatorial race in 2032?`,
      `${person} wins the 2032 ${state} election`,
    ],
    [
      `Bitcoin price on ${date}?: $${dollars} or above`,
      `Will the price of Bitcoin be above $${dollars} on ${date}?`,
      `Bitcoin is above $${dollars} on ${date}`,
    ],
    [
      `Will ${person} leave office?: Before 2033`,
      `${person} leaves office by December 31, 2032?`,
      `${person} leaves office by December 31, 2032`,
    ],
    [
      `${away[0]} at ${home[0]}: Total Points: Over ${line} points scored`,
      `${away[1]} vs. ${home[1]}: O/U ${line} (YES is Over)`,
      `over ${line} points are scored in the NBA game scheduled for ${date}`,
    ],
  ][number % 4]!;
  return [
    {
      id: `kalshi:${number}`,
      title: kalshi!,
      rules: `If ${condition}, then the market resolves to Yes.${FINE_PRINT}`,
      closeAtMs,
    },
    {
      id: `polymarket:${number}`,
      title: polymarket!,
      rules: `This market will resolve to "Yes" if ${condition}.${FINE_PRINT}`,
      closeAtMs,
    },
  ];
}

function measure(name: string, kalshi: Side[], polymarket: Side[]): { found: number; others: number } {
  const [startedAtMs, cpuBefore] = [performance.now(), process.cpuUsage()];
  const search = searchForPairs(kalshi, polymarket);
  let [step, longestMs] = [search.next(), 0];
  while (!step.done) {
    const beforeMs = performance.now();
    step = search.next();
    longestMs = Math.max(longestMs, performance.now() - beforeMs);
  }
  const seconds = (performance.now() - startedAtMs) / 1_000;
  const { user, system } = process.cpuUsage(cpuBefore);
  console.log(
    `${name}: ${seconds.toFixed(1)} s, ${((user + system) / 1e6).toFixed(1)} s of CPU, longest step ${longestMs.toFixed(0)} ms`,
  );
  if (seconds > SECONDS_MAX) process.exitCode = 1;
  const same = step.value.filter(({ verdict }) => verdict === 'same');
  const found = same.filter((pair) => pair.kalshi.split(':')[1] === pair.polymarket.split(':')[1]).length;
  return { found, others: same.length - found };
}

const twins = Array.from({ length: MARKETS }, (_, number) => twinsOf(number));
const { found, others } = measure(
  'Every market has a twin',
  twins.map(([kalshi]) => kalshi),
  twins.map(([, polymarket]) => polymarket),
);
console.log(`  ${found} of ${MARKETS} twins found, and ${others} other pairs judged the same`);
if (found < MARKETS || others > 0) process.exitCode = 1;

const copiesOf = (side: Side): Side[] => twins.map((_, number) => ({ ...side, id: `${side.id}-${number}` }));
measure('Every title is the same', copiesOf(twins[0]![0]), copiesOf(twins[0]![1]));
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node ${process.versions.node}`,
);
