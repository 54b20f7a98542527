// Opens the given data directory, says so, and holds it until it is killed.
import { openDataDir } from './data-dir.ts';

await openDataDir(process.argv[2]!);
globalThis.gc?.();
console.log('held');
process.stdin.resume();
