import type { Extension } from '../registry.ts';
import { skillsSection } from './delivery.ts';

export const skillExtension: Extension = { briefingSections: [skillsSection] };
