import { z } from 'zod';
import { id, time } from '../actions/fields.ts';
import { approvalStatus, type Approval } from './approval.ts';

/** What asking gives back. It leaves out the terms, which a model would pay to read again. */
export const receiptSchema = z
  .object({ id, summary: z.string(), status: approvalStatus, expiresAt: time })
  .meta({ id: 'Request' });

export const receiptOf = ({
  id: approvalId,
  summary,
  status,
  expiresAt,
}: Approval): z.output<typeof receiptSchema> => ({
  id: approvalId,
  summary,
  status,
  expiresAt,
});
