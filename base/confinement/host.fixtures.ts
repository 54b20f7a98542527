// Stands in for the server: runs the given commands one after another, each as JSON, and reports as JSON.
// A line of input kills the current command.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { confinementStatus, spawnConfined, type LocalCommand } from './index.ts';

const commands: LocalCommand[] = process.argv.slice(2).map((json) => JSON.parse(json));
const api = createServer((request, response) => request.pipe(response));
await once(api.listen(commands[0]!.apiSocketPath), 'listening');
console.log(JSON.stringify(await confinementStatus()));

for (const command of commands) {
  const tree = await spawnConfined(command);
  process.stdin.on('data', tree.kill);
  tree.stdin.end('the input\n');
  const lines = createInterface(tree.stdout).on('line', (line) => console.log(JSON.stringify({ line })));
  const [exit, stderr] = await Promise.all([tree.exited, text(tree.stderr), once(lines, 'close')]);
  console.log(JSON.stringify({ ...exit, stderr }));
}
api.close();
process.stdin.destroy();
