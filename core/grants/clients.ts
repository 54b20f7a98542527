import { z } from 'zod';
import { decrypt, encrypt } from '#base/crypto/encryption.ts';
import { requiredText } from '../actions/fields.ts';
import { invalidField } from '../actions/validate.ts';
import type { Core } from '../core.ts';

const PLACE = 'OAuth client 1';
const SCRIPT_SCHEMES = /^(javascript|data|vbscript|blob|file|about):$/;

const isLoopback = ({ protocol, hostname }: URL): boolean =>
  protocol === 'http:' && ['127.0.0.1', '[::1]', 'localhost'].includes(hostname);

function isSafeRedirect(given: string): boolean {
  const url = URL.parse(given);
  if (!url || url.hash || url.username || SCRIPT_SCHEMES.test(url.protocol)) return false;
  return url.protocol !== 'http:' || isLoopback(url);
}

/** The part of RFC 7591's metadata that Vigil uses. The rest is ignored, as it asks. */
export const clientSchema = z.object({
  client_name: requiredText(100).default('An unnamed program'),
  redirect_uris: z
    .array(
      requiredText(300).refine(isSafeRedirect, "must be https, http on loopback, or an app's own scheme"),
    )
    .min(1)
    .max(5),
});
type Client = z.output<typeof clientSchema>;

/** Anyone may register, so nothing is stored: the id is the registration itself, sealed. */
export function registerClient({ keys }: Core, client: Client): string {
  return encrypt(keys.secrets, PLACE, JSON.stringify(client)).toString('base64url');
}

/** A program on the person's own machine listens on whichever port is free. */
function comparable(uri: string): string {
  const url = URL.parse(uri);
  if (!url || !isLoopback(url)) return uri;
  url.port = '';
  return url.href;
}

/** Gives the client's name, if the address is one that it registered. */
export function checkClient({ keys }: Core, client: string, redirectUri: string): string {
  const registered = decrypt(keys.secrets, PLACE, Buffer.from(client, 'base64url'));
  if (registered === undefined)
    throw invalidField('client', 'is not registered here. Connect the assistant afresh');
  const { client_name: name, redirect_uris: allowed } = JSON.parse(registered) as Client;
  if (allowed.map(comparable).includes(comparable(redirectUri))) return name;
  throw invalidField('redirectUri', 'is not one that the assistant registered');
}
