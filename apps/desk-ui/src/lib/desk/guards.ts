import type { Desk } from '../api/types.ts';
import { cents, fromHundredths, quantity, toHundredths } from '../format/numbers.ts';

type Value = string | number;

/** How a guard is shown, typed into its field, and sent back. */
interface Unit {
  readonly name: string;
  readonly pattern: string;
  readonly help: string;
  readonly show: (value: Value) => string;
  readonly toTyped: (value: Value) => string;
  readonly fromTyped: (typed: string) => Value;
}

const inCents: Unit = {
  name: 'cents',
  pattern: '\\d{1,2}(\\.\\d{1,4})?|100(\\.0{1,4})?',
  help: 'Cents from 0 to 100, such as 15',
  show: cents,
  toTyped: toHundredths,
  fromTyped: fromHundredths,
};

const multiple: Unit = {
  name: 'times',
  pattern: '\\d{1,3}(\\.\\d{1,6})?|1000',
  help: 'A number from 0 to 1000, such as 0.5',
  show: (value) => `${quantity(value)}×`,
  toTyped: (value) => String(Number(value)),
  fromTyped: String,
};

const whole = (name: string, suffix = ''): Unit => ({
  name,
  pattern: '\\d{1,9}|1000000000',
  help: 'A whole number, such as 60',
  show: (value) => quantity(value) + suffix,
  toTyped: String,
  fromTyped: Number,
});

export const guards = [
  { name: 'collar', label: 'Price collar', unit: inCents, hint: 'Through the best quote' },
  { name: 'depthShare', label: 'Depth share', unit: multiple, hint: 'Of the visible depth' },
  {
    name: 'forecastAgeSeconds',
    label: 'Forecast age',
    unit: whole('seconds', ' s'),
    hint: 'The oldest that is used',
  },
  {
    name: 'closeMarginSeconds',
    label: 'Close margin',
    unit: whole('seconds', ' s'),
    hint: 'No new risk this near',
  },
  { name: 'ordersPerMinute', label: 'Orders a minute', unit: whole(''), hint: "On the desk's clock" },
  { name: 'pendingPerAgent', label: 'Pending per agent', unit: whole(''), hint: 'Requests that wait' },
] as const satisfies { name: keyof Desk['limits']; label: string; unit: Unit; hint: string }[];

export type GuardName = (typeof guards)[number]['name'];

/** The close margin is a least distance. Every other limit is a most. */
export function isLoosened(name: keyof Desk['limits'], before: Value, after: Value): boolean {
  return name === 'closeMarginSeconds' ? Number(after) < Number(before) : Number(after) > Number(before);
}
