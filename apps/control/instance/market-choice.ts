import { isObject } from '#base/documents.ts';
import { Refusal } from '#base/errors.ts';
import type { TemplateDocument } from '#core/templates/sources.ts';

export const FUND_TEMPLATE = 'prediction-market-fund';

export interface MarketChoice {
  /** Follow the venues' live prices. */
  readonly paper?: boolean;
  /** Absolute paths. */
  readonly replay?: readonly string[];
  /** How to read the replay's tables. */
  readonly map?: Readonly<Record<string, string>>;
  readonly speed?: number;
}

/** The choice replaces whatever markets the template names. */
export function withMarkets(
  template: TemplateDocument,
  { paper, replay, map, speed }: MarketChoice,
): TemplateDocument {
  const chosen = {
    ...(paper && { mode: 'paper', recordings: undefined, map: undefined, seed: undefined, speed: undefined }),
    ...(replay && { mode: 'replay', recordings: replay, map: undefined, seed: undefined }),
    ...(map && { map }),
    ...(speed && { speed }),
  };
  if (Object.keys(chosen).length === 0) return template;
  if (!isObject(template.desk))
    throw new Refusal(
      'invalid_input',
      'This template has no desk, so --paper, --replay, --map and --speed do not apply.',
    );
  return { ...template, desk: { ...template.desk, ...chosen } };
}
