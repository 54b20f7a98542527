import type { Template } from './template.ts';

const KNOWLEDGE_SKILL = 'company-knowledge';

/** As a skill that every agent has, the files reach every runtime, and are read only when they are needed. */
export function withKnowledge({ knowledge = [], ...template }: Template): Template {
  if (knowledge.length === 0) return template;
  const index = `---
name: ${KNOWLEDGE_SKILL}
description: The company's own reference files. Read the one that bears on your work before you start.
---

${knowledge.map(({ path }) => `- ${path}`).join('\n')}
`;
  return {
    ...template,
    skills: [...template.skills, { files: [{ path: 'SKILL.md', text: index }, ...knowledge] }],
    agents: template.agents.map((agent) => ({ ...agent, skills: [...agent.skills, KNOWLEDGE_SKILL] })),
  };
}
