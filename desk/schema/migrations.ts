import type { Migrations } from '#base/database/migrate.ts';
import { desk } from './0001-desk.ts';

export const deskMigrations: Migrations = { room: 'desk', scripts: { '0001-desk': desk } };
