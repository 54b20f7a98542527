// A whole `vigil backtest` beside merely gunzipping and parsing its Kalshi tapes, and its memory at ten times
// the input.
import { spawnSync } from 'node:child_process';
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { vigilCommand } from './built-vigil.ts';
import { kalshiTapes as folder } from './peers.ts';

const ROUNDS = 7;
const COPIES = 10;

const STRATEGY = `import { defineStrategy } from 'vigil-desk/strategy';
export default defineStrategy({ name: 'always-seventy', price: () => ({ probability: 0.7, reason: 'An example.' }) });`;

const PARSE = `for (const file of process.argv.slice(1))
  for (const line of zlib.gunzipSync(fs.readFileSync(file)).toString().split('\\n')) if (line.trim()) JSON.parse(line);`;

const TELL_USAGE = `import { writeSync } from 'node:fs';
process.on('exit', () => writeSync(3, JSON.stringify([process.resourceUsage(), process.threadCpuUsage()])));`;

interface Usage {
  readonly wallMs: number;
  readonly cpuMs: number;
  /** Leaves out V8's compiler and gunzip, which a second core does meanwhile. */
  readonly mainThreadMs: number;
  readonly peakMb: number;
}

function measure(...args: string[]): Usage {
  const startedAt = performance.now();
  const hook = `data:text/javascript,${encodeURIComponent(TELL_USAGE)}`;
  const { status, output } = spawnSync(process.execPath, ['--import', hook, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const wallMs = performance.now() - startedAt;
  if (status !== 0) throw new Error(output[2] ?? 'It failed.');
  const [{ userCPUTime, systemCPUTime, maxRSS }, { user, system }] = JSON.parse(output[3]!) as [
    NodeJS.ResourceUsage,
    NodeJS.CpuUsage,
  ];
  return {
    wallMs,
    cpuMs: (userCPUTime + systemCPUTime) / 1_000,
    mainThreadMs: (user + system) / 1_000,
    peakMb: maxRSS / 1_024,
  };
}

const median = (runs: readonly Usage[], figure: keyof Usage): number =>
  runs.map((run) => run[figure]).sort((a, b) => a - b)[runs.length >> 1]!;

/** Each copy is other markets, some years later. */
function copyOf(text: string, copy: number): string {
  const daysLater = 1_461 * copy;
  return text
    .replaceAll(/\bKX/g, `KX${copy}`)
    .replaceAll(/(?<="ts": ?")\d{4}/g, (year) => String(Number(year) + 4 * copy))
    .replaceAll(/(?<="ts": ?)\d{10}\b/g, (second) => String(Number(second) + daysLater * 86_400));
}

function writeCopies(folder: string, tapes: readonly string[], into: string): void {
  mkdirSync(into);
  const copies = Array.from({ length: COPIES }, (_, copy) => copy);
  for (const tape of tapes) {
    const text = gunzipSync(readFileSync(tape)).toString();
    for (const copy of copies)
      writeFileSync(
        path.join(into, copyOf(path.basename(tape), copy)),
        gzipSync(copyOf(text, copy), { level: 1 }),
      );
  }
  const [header, ...rows] = readFileSync(path.join(folder, 'markets.csv'), 'utf8').trim().split('\n');
  const copied = copies.flatMap((copy) => rows.map((row) => copyOf(row, copy)));
  writeFileSync(path.join(into, 'markets.csv'), [header, ...copied].join('\n'));
}

const tapes = globSync('*.ndjson.gz', { cwd: folder }).map((name) => path.join(folder, name));
if (tapes.length === 0) {
  console.error(`There are no .ndjson.gz tapes in ${folder}.`);
  process.exit(1);
}

const scratch = mkdtempSync(path.join(tmpdir(), 'vigil-bench-'));
try {
  const strategy = path.join(scratch, 'always-seventy.ts');
  writeFileSync(strategy, STRATEGY);
  const backtest = (recordings: string): Usage =>
    measure(vigilCommand, 'backtest', recordings, '--strategy', strategy, '--json');

  const rounds = Array.from(
    { length: ROUNDS },
    () => [measure('-e', PARSE, ...tapes), backtest(folder)] as const,
  );
  const [parses, backtests] = [rounds.map(([parse]) => parse), rounds.map(([, tested]) => tested)];
  for (const [name, figure] of [
    ['Wall', 'wallMs'],
    ['Main thread', 'mainThreadMs'],
    ['Processor', 'cpuMs'],
  ] as const) {
    const [parse, tested] = [median(parses, figure), median(backtests, figure)];
    console.log(
      `${name} time for ${tapes.length} tapes: ${tested.toFixed(0)} ms, ${(tested / parse).toFixed(2)} times the ${parse.toFixed(0)} ms of gunzip and JSON.parse`,
    );
  }

  const larger = path.join(scratch, 'larger');
  writeCopies(folder, tapes, larger);
  const { peakMb, cpuMs } = backtest(larger);
  console.log(
    `Peak memory: ${median(backtests, 'peakMb').toFixed(0)} MB, and ${peakMb.toFixed(0)} MB at ${COPIES} times the input (${cpuMs.toFixed(0)} ms of processor time)`,
  );
} finally {
  rmSync(scratch, { recursive: true });
}
