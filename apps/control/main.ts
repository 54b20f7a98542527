import { Command } from 'commander';
import { messageOf, Refusal } from '#base/errors.ts';
import manifest from '../../package.json' with { type: 'json' };
import { addAuditCommand } from './commands/audit.ts';
import { addBacktestCommand } from './commands/backtest.ts';
import { addBookCommand } from './commands/book.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addHaltCommand } from './commands/halt.ts';
import { addHistoryCommand } from './commands/history.ts';
import { addImportCommand } from './commands/import.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addPairsCommand } from './commands/pairs.ts';
import { addRecordCommand } from './commands/record.ts';
import { addSignInCommand } from './commands/sign-in.ts';
import { addSimCommand } from './commands/sim.ts';
import { addStartCommand } from './commands/start.ts';
import { addStrategyCommand } from './commands/strategy.ts';

const program = new Command('vigil').description(manifest.description).version(manifest.version);
for (const add of [
  addStartCommand,
  addSignInCommand,
  addImportCommand,
  addHaltCommand,
  addMcpCommand,
  addDoctorCommand,
  addAuditCommand,
  addStrategyCommand,
  addBacktestCommand,
  addPairsCommand,
  addBookCommand,
  addRecordCommand,
  addHistoryCommand,
  addSimCommand,
])
  add(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  const showStack = process.env.VIGIL_LOG_LEVEL === 'debug' && !(error instanceof Refusal);
  console.error(showStack ? error : `error: ${messageOf(error)}`);
  process.exitCode = 1;
}
