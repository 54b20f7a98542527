import type { Migrations } from '#base/database/migrate.ts';
import { company } from './0001-company.ts';
import { audit } from './0002-audit.ts';
import { secrets } from './0003-secrets.ts';

export const coreMigrations: Migrations = {
  room: 'core',
  scripts: { '0001-company': company, '0002-audit': audit, '0003-secrets': secrets },
};
