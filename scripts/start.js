// `npm start -- ARGS`: `vigil start ARGS`, as if typed where npm was.
import { getReady } from '../bin/get-ready.js';

const PARENT_CHECK_MS = 200;

// npm forwards every signal but kill -9, after which we would run on unseen.
const parentPid = process.ppid;
setInterval(() => {
  if (process.ppid !== parentPid) process.kill(process.pid, 'SIGKILL');
}, PARENT_CHECK_MS).unref();

process.chdir(process.env.INIT_CWD ?? '.');
await getReady({ ui: true });
process.argv.splice(2, 0, 'start');
await import('../apps/control/main.ts');
