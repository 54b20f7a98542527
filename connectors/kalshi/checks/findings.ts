import { messageOf } from '#base/errors.ts';
import type { Diagnosis } from '../../venue/connection.ts';

export type Finding = Omit<Diagnosis, 'check'>;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string, remedy: string): Finding => ({ status: 'warning', detail, remedy });
export const failed = (detail: string, remedy: string): Finding => ({ status: 'failed', detail, remedy });

/** Runs one check. If it throws, `otherwise` says what that means. */
export async function diagnosisOf(
  check: string,
  run: () => Finding | Promise<Finding>,
  otherwise: (message: string) => Finding,
): Promise<Diagnosis> {
  return { check, ...(await Promise.try(run).catch((error) => otherwise(messageOf(error)))) };
}
