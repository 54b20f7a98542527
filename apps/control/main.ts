import { Command } from 'commander';
import { applySavedSettings } from '#base/data-dir/saved-settings.ts';
import { messageOf, Refusal } from '#base/errors.ts';
import manifest from '../../package.json' with { type: 'json' };
import { addAuditCommand } from './commands/audit.ts';
import { addBacktestCommand } from './commands/backtest.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addBookCommand } from './commands/book.ts';
import { addAgentCommands } from './commands/daily/agents.ts';
import { addApprovalCommands } from './commands/daily/approvals.ts';
import { addCompaniesCommand } from './commands/daily/companies.ts';
import { addPositionsCommand } from './commands/daily/positions.ts';
import { addTicketCommands } from './commands/daily/tickets.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addHaltCommand } from './commands/halt.ts';
import { addHistoryCommand } from './commands/history.ts';
import { addImportCommand } from './commands/import.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addOnboardCommand } from './commands/onboard.ts';
import { addPairsCommand } from './commands/pairs.ts';
import { addRecordCommand } from './commands/record.ts';
import { addSignInCommand } from './commands/sign-in.ts';
import { addSimCommand } from './commands/sim.ts';
import { addStartCommands } from './commands/start.ts';
import { addStatusCommand } from './commands/status.ts';
import { addStrategyCommand } from './commands/strategy.ts';
import { addTemplateCommands } from './commands/templates.ts';
import { harmless } from './commands/terminal.ts';

const program = new Command('vigil').description(manifest.description).version(manifest.version);
for (const add of [
  addOnboardCommand,
  addStartCommands,
  addStatusCommand,
  addSignInCommand,
  addTemplateCommands,
  addImportCommand,
  addCompaniesCommand,
  addApprovalCommands,
  addPositionsCommand,
  addTicketCommands,
  addAgentCommands,
  addHaltCommand,
  addBackupCommands,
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

program.hook('preAction', (_program, command) => {
  const { dataDir } = command.opts<{ dataDir?: string }>();
  if (dataDir !== undefined) applySavedSettings(dataDir);
});

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  const showStack = process.env.VIGIL_LOG_LEVEL === 'debug' && !(error instanceof Refusal);
  console.error(showStack ? error : harmless(`error: ${messageOf(error)}`));
  process.exitCode = 1;
}
