import { Refusal } from './errors.ts';

export interface Settings {
  readonly databaseUrl: string | undefined;
  readonly redisUrl: string | undefined;
  readonly secretKey: string | undefined;
  readonly adminToken: string | undefined;
  readonly metricsToken: string | undefined;
  readonly serverUrl: string | undefined;
  /** An origin, with no slash at its end. */
  readonly publicUrl: string | undefined;
  readonly token: string | undefined;
  readonly logLevel: string;
}

const logLevels = ['silent', 'error', 'warn', 'info', 'debug'];

function originOf(given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  const url = URL.parse(given);
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw new Refusal(
    'invalid_input',
    'VIGIL_PUBLIC_URL must be an address with no path, such as https://vigil.example.com.',
  );
}

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  const readUrl = (name: string, schemes: string[]): string | undefined => {
    const value = read(name);
    // The value may hold a password, so it is not quoted back.
    if (value !== undefined && !schemes.some((scheme) => value.startsWith(`${scheme}://`))) {
      throw new Refusal('invalid_input', `${name} must be a URL that starts with ${schemes[0]}://.`);
    }
    return value;
  };

  const logLevel = read('VIGIL_LOG_LEVEL') ?? 'warn';
  if (!logLevels.includes(logLevel)) {
    throw new Refusal('invalid_input', `VIGIL_LOG_LEVEL must be one of ${logLevels.join(', ')}.`);
  }
  return {
    databaseUrl: readUrl('DATABASE_URL', ['postgres', 'postgresql']),
    redisUrl: readUrl('REDIS_URL', ['redis', 'rediss']),
    secretKey: read('VIGIL_SECRET_KEY'),
    adminToken: read('VIGIL_ADMIN_TOKEN'),
    metricsToken: read('VIGIL_METRICS_TOKEN'),
    serverUrl: readUrl('VIGIL_URL', ['http', 'https']),
    publicUrl: originOf(readUrl('VIGIL_PUBLIC_URL', ['https', 'http'])),
    token: read('VIGIL_TOKEN'),
    logLevel,
  };
}
