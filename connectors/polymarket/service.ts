import { optionalText, quoted, readFields, unexpected } from '../frames/fields.ts';
import { readTime } from '../frames/times.ts';
import type { Hosts } from './endpoints.ts';
import type { PublicApi } from './rest.ts';

const SERVICE_VERSION = 2;
/** The venue gives whole seconds, so a smaller difference is noise. */
const CLOCK_NOISE_MS = 1_500;

/** What to add to our clock to get the venue's. */
export async function readClockOffsetMs(api: PublicApi, hosts: Hosts): Promise<number> {
  const askedAtMs = Date.now();
  const venueMs = readTime('the time', await api.get(`${hosts.clob}/time`));
  // The venue read its clock at some moment while we waited, so only what lies outside the wait is an offset.
  const offsetMs = venueMs - Math.min(Math.max(venueMs, askedAtMs), Date.now());
  return Math.abs(offsetMs) < CLOCK_NOISE_MS ? 0 : offsetMs;
}

/** Why our orders would not be understood, if they would not. */
export async function readVersionProblem(api: PublicApi, hosts: Hosts): Promise<string | undefined> {
  const { version } = readFields('the version', await api.get(`${hosts.clob}/version`));
  if (typeof version !== 'number' && typeof version !== 'string')
    throw unexpected('version', version, 'a number');
  if (Number(version) === SERVICE_VERSION) return undefined;
  return `Polymarket runs version ${quoted(version)} of its order service, and Vigil signs for version ${SERVICE_VERSION}.`;
}

/** Reads work from everywhere, so only this route shows a block before an order meets it. */
export async function readRegionProblem(api: PublicApi, hosts: Hosts): Promise<string | undefined> {
  const { blocked, country, region } = readFields('the geoblock', await api.get(hosts.geoblock));
  if (typeof blocked !== 'boolean') throw unexpected('blocked', blocked, 'true or false');
  const place = [country, region].flatMap((part) => optionalText(part)?.slice(0, 40) ?? []).join(', ');
  return blocked
    ? `Polymarket does not allow trading from this region (${place || 'not named'}).`
    : undefined;
}
