export interface LoadedTemplate {
  readonly template: Record<string, unknown>;
  readonly inputs: readonly { name: string; label: string; default?: string }[];
  readonly warnings: readonly string[];
}
