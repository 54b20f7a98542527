import type { Migrations } from '#base/database/migrate.ts';
import { coreMigrations } from '#core/schema/migrations.ts';
import { deskMigrations } from '#desk/schema/migrations.ts';

export const rooms: readonly Migrations[] = [coreMigrations, deskMigrations];
