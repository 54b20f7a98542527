import type { Api } from '#testing/api.ts';

/** A strategy file. `body` is that of price(input), and `before` runs as it loads. */
export const fileOf = (name: string, body: string, before = '') => `
import { defineStrategy } from 'vigil-desk/strategy';
${before}
export default defineStrategy({
  name: '${name}',
  params: { level: { default: 0.7, min: 0, max: 1 } },
  price(input) {
    const level: number = input.params.level;
    ${body}
  },
});`;

export const SAYS_ITS_LEVEL = "return { probability: level, reason: 'An example.' };";

export const priceNow = async (company: Api, market: string) =>
  (await company.post(`/markets/${market}/pricings`)).results;

export async function resume(company: Api, ...roles: string[]): Promise<void> {
  for (const { id, role } of await company.list('/agents'))
    if (roles.includes(role)) await company.post(`/agents/${id}/resume`);
}
