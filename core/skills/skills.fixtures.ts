import type { Api } from '#testing/api.ts';

export const skillText = (name: string, instructions = `How to do ${name}.`) =>
  `---\nname: ${name}\ndescription: For ${name}.\n---\n\n${instructions}\n`;

/** Adds a skill, approves it, and gives it to an agent. */
export async function giveSkill(company: Api, agent: { id: string }, name: string, instructions?: string) {
  const skill = await company.post('/skills', { text: skillText(name, instructions), agentIds: [agent.id] });
  await company.post(`/approvals/${skill.approvalId}/approve`);
  return skill;
}
