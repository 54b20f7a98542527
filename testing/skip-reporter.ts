import type { Reporter, TestModule } from 'vitest/node';

/** Names what was skipped and why. With `VIGIL_TEST_NO_SKIPS=1` a skip of any kind fails the run. */
export class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const forbidden = process.env.VIGIL_TEST_NO_SKIPS === '1';
    const lines = modules.flatMap((module) =>
      [...module.children.allTests()].flatMap((test) => {
        const result = test.result();
        // A test left out by a name filter is skipped too, and has no note.
        if (result.state !== 'skipped' || !(result.note || forbidden)) return [];
        return `  ${module.relativeModuleId} > ${test.fullName}: ${result.note ?? 'no reason given'}\n`;
      }),
    );
    if (lines.length === 0) return;
    process.stdout.write(
      `Skipped${forbidden ? ', which VIGIL_TEST_NO_SKIPS forbids' : ''}:\n${lines.join('')}\n`,
    );
    if (forbidden) process.exitCode = 1;
  }
}
