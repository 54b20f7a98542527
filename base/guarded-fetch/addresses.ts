import { BlockList, isIP } from 'node:net';

/** An operator may allow a `private` address. Nobody may allow a `reserved` one. */
export type AddressKind = 'public' | 'private' | 'reserved';

function listOf(...subnets: string[]): BlockList {
  const list = new BlockList();
  for (const subnet of subnets) {
    const [network, bits] = subnet.split('/') as [string, string];
    list.addSubnet(network, Number(bits), isIP(network) === 4 ? 'ipv4' : 'ipv6');
  }
  return list;
}

/** Where clouds hand out credentials, beyond the link-local range. */
const metadataServices = ['100.100.100.200/32', '168.63.129.16/32', 'fd00:ec2::/32', 'fd20:ce::/32'];

// A list matches an IPv4 address in its mapped form too, such as ::ffff:7f00:1.
const reserved = listOf(
  ...['0.0.0.0/8', '169.254.0.0/16', '192.0.0.0/24', '192.88.99.0/24', '198.18.0.0/15', '224.0.0.0/3'],
  ...['192.0.2.0/24', '198.51.100.0/24', '203.0.113.0/24', '2001:db8::/32', '3fff::/20'],
  // Teredo and 6to4 tunnel to an IPv4 address that they carry inside.
  ...['2001::/23', '2002::/16'],
  ...metadataServices,
);
const ownNetworks = listOf(
  ...['10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'],
  ...['::1/128', 'fc00::/7'],
);
const routable = listOf('0.0.0.0/0', '2000::/3');
const nat64 = listOf('64:ff9b::/96');

function lastFourBytesOf(ipv6: string): string {
  const groups = new URL(`http://[${ipv6}]`).hostname.slice(1, -1).split(':').slice(-2);
  return groups
    .map((group) => Number.parseInt(group || '0', 16))
    .flatMap((group) => [group >> 8, group & 0xff])
    .join('.');
}

/** Whatever is not a plain IP address is reserved. */
export function kindOfAddress(address: string): AddressKind {
  if (isIP(address) === 0 || address.includes('%')) return 'reserved';
  const family = isIP(address) === 4 ? 'ipv4' : 'ipv6';
  // A network with only IPv6 reaches every IPv4 host this way.
  if (nat64.check(address, family)) return kindOfAddress(lastFourBytesOf(address));
  if (reserved.check(address, family)) return 'reserved';
  if (ownNetworks.check(address, family)) return 'private';
  return routable.check(address, family) ? 'public' : 'reserved';
}

/** The address that a URL gives in place of a name. `URL` has already read spellings such as 0x7f.1. */
export function addressIn({ hostname }: URL): string | undefined {
  const bare = hostname.replace(/^\[(.*)\]$/, '$1');
  return isIP(bare) === 0 ? undefined : bare;
}

/** What can be told with no look-up. A name that passes here is judged again by its addresses. */
export function kindOfHost(url: URL): AddressKind {
  const address = addressIn(url);
  if (address !== undefined) return kindOfAddress(address);
  const name = url.hostname.replace(/\.+$/, '');
  return /^[^.]*$|\.(localhost|local|internal|lan|home\.arpa)$/.test(name) ? 'private' : 'public';
}
