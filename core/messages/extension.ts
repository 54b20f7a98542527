import type { Extension } from '../registry.ts';
import { messageActions } from './actions.ts';
import { messagesSection } from './briefing.ts';

export const messageExtension: Extension = { actions: messageActions, briefingSections: [messagesSection] };
