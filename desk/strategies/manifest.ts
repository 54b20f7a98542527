import { z } from 'zod';
import { faultIn } from '#strategies/pricing/parameters.ts';

const PARAMETERS_MAX = 50;

export const strategyName = z
  .string()
  .regex(/^[a-z0-9][\w.-]{0,63}$/i, 'must be up to 64 letters, digits, dots, hyphens and underscores');

export const parameterValue = z.union([z.number(), z.boolean(), z.string().max(500)]);

const parameterSchema = z
  .strictObject(
    {
      default: parameterValue,
      about: z.string().max(500).optional(),
      min: z.number().optional(),
      max: z.number().optional(),
      integer: z.boolean().optional(),
      options: z.array(z.string().max(500)).max(100).readonly().optional(),
    },
    {
      error: ({ code }) =>
        code === 'invalid_type' ? 'must be an object such as { default: 0.5 }' : undefined,
    },
  )
  .superRefine((parameter, context) => {
    const wanted = faultIn(parameter, parameter.default);
    if (wanted) context.addIssue({ code: 'custom', path: ['default'], message: `must be ${wanted}` });
  });

const parametersSchema = z
  .record(z.string().regex(/^[a-z]\w{0,63}$/i, 'must be a plain name'), parameterSchema)
  .refine((all) => Object.keys(all).length <= PARAMETERS_MAX, `may be at most ${PARAMETERS_MAX}`);

/** What a strategy file says of itself. */
export const manifestSchema = z.object({
  name: strategyName,
  version: z
    .string()
    .regex(/^[\w.-]{1,32}$/, 'must be up to 32 letters, digits, dots and hyphens')
    .optional(),
  params: parametersSchema.default({}),
});

export type Manifest = z.output<typeof manifestSchema>;
