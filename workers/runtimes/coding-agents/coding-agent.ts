/** What a program has to be told, in files or on its command line. The run's token is not among it. */
export interface Setting {
  readonly model: string;
  readonly instructions: string;
  readonly gateway: { readonly anthropic: string; readonly openai: string };
  readonly mcpUrl: string;
  /** Where it keeps its configuration and this one conversation. */
  readonly folder: string;
  readonly resumeId: string | undefined;
}

export interface Launch {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** By name, to be written in the setting's folder. */
  readonly files: Readonly<Record<string, string>>;
}

export type Happening =
  | { readonly kind: 'began'; readonly conversationId: string }
  | { readonly kind: 'said' | 'warned'; readonly text: string }
  | { readonly kind: 'called'; readonly tool: string; readonly input: unknown }
  | { readonly kind: 'answered'; readonly text: string; readonly isError: boolean }
  | { readonly kind: 'finished' }
  | {
      readonly kind: 'failed';
      readonly reason: string;
      /** The gateway's, when a call to the model is what failed. */
      readonly status?: number | undefined;
      /** The program would carry on, and spend, if it were not stopped. */
      readonly goesOn?: boolean;
    };

/** All that differs between coding agents. */
export interface CodingAgent {
  readonly title: string;
  readonly command: string;
  readonly npmPackage: string;
  launch(setting: Setting): Launch;
  /** Reads one line of its JSON output. What it does not know gives nothing. */
  read(event: unknown): Happening[];
  /** In a resumed conversation it ignores new instructions, so they go with the prompt. */
  readonly keepsFirstInstructions?: boolean;
  /** The folders that the program at this real path needs beside itself. */
  foldersOf?(program: string): string[];
}

/** A call to the model is tried this many times more before the run fails. */
export const RETRIES_MAX = 2;

/** The text of a tool's result, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return '';
  return content
    .map((part: { text?: unknown } | null) => (typeof part?.text === 'string' ? part.text : '[not text]'))
    .join('\n');
}
