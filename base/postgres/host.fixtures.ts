// Stands in for the server: runs Postgres in the given data directory, and stops it on a line of input.
import { once } from 'node:events';
import { startEmbeddedPostgres } from './embedded.ts';

process.on('SIGINT', () => console.log('interrupted'));
const postgres = await startEmbeddedPostgres(process.argv[2]!);
console.log(postgres.url);
await once(process.stdin, 'data');
await postgres.stop();
process.stdin.destroy();
