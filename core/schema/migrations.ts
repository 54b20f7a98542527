import type { Migrations } from '#base/database/migrate.ts';
import { company } from './0001-company.ts';
import { audit } from './0002-audit.ts';
import { secrets } from './0003-secrets.ts';
import { meter } from './0004-meter.ts';
import { briefing } from './0005-briefing.ts';
import { governance } from './0006-governance.ts';
import { delegation } from './0007-delegation.ts';
import { workspaces } from './0008-workspaces.ts';
import { skills } from './0009-skills.ts';
import { reviews } from './0010-reviews.ts';
import { codingAgents } from './0011-coding-agents.ts';
import { webhooks } from './0012-webhooks.ts';
import { access } from './0013-access.ts';
import { alerts } from './0014-alerts.ts';
import { instance } from './0015-instance.ts';

export const coreMigrations: Migrations = {
  room: 'core',
  scripts: {
    '0001-company': company,
    '0002-audit': audit,
    '0003-secrets': secrets,
    '0004-meter': meter,
    '0005-briefing': briefing,
    '0006-governance': governance,
    '0007-delegation': delegation,
    '0008-workspaces': workspaces,
    '0009-skills': skills,
    '0010-reviews': reviews,
    '0011-coding-agents': codingAgents,
    '0012-webhooks': webhooks,
    '0013-access': access,
    '0014-alerts': alerts,
    '0015-instance': instance,
  },
};
