import { runBuiltin } from './builtin.ts';
import type { Assignment } from './runtime.ts';

/** Gives the run's summary, or throws why it failed. A runtime's libraries load when it is first used. */
export async function work(assignment: Assignment): Promise<string> {
  const { runtime } = assignment.run;
  switch (runtime.kind) {
    case 'builtin':
      return runBuiltin(assignment);
    case 'model':
      return (await import('./model.ts')).runModel(assignment, runtime);
    case 'claude-code':
      return (await import('./claude-code.ts')).runClaudeCode(assignment, runtime);
    case 'codex':
      return (await import('./codex.ts')).runCodex(assignment, runtime);
    case 'acp':
      return (await import('./acp.ts')).runAcp(assignment, runtime);
    case 'http':
      return (await import('./http.ts')).runHttp(assignment, runtime);
    case 'process':
      return (await import('./process.ts')).runProcess(assignment, runtime);
  }
}
