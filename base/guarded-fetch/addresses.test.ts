import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindOfAddress, kindOfHost } from './addresses.ts';

// Nothing here connects or looks a name up.

const addresses = {
  public: `1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.169.0.0
    223.255.255.255 2606:4700::1111 2001:4860:4860::8888 ::ffff:1.1.1.1 64:ff9b::101:101`,
  private: `10.0.0.0 10.255.255.255 100.64.0.0 127.0.0.1 127.255.255.254 172.16.0.0 172.31.255.255 192.168.1.1
    ::1 0:0:0:0:0:0:0:1 fc00::1 FD12::1 ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::10.0.0.1 64:ff9b::a00:0`,
  reserved: `0.0.0.0 0.1.2.3 169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::127.0.0.1 ::ffff:0:7f00:1 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe 64:ff9b:: 64:ff9b::1
    64:ff9b:1::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 fd00:ec2::254 2002:7f00:1:: 2001:0:1::1 2001:db8::1 127.1 x`,
};

test.each(Object.entries(addresses))('%s addresses', (kind, list) => {
  expect(list.split(/\s+/).filter((address) => kindOfAddress(address) !== kind)).toEqual([]);
});

test('an IPv4 address is of one kind in every form that carries it', async () => {
  const first = fc.oneof(fc.constantFrom(0, 10, 100, 127, 169, 172, 192), fc.nat(255));
  const property = fc.property(fc.tuple(first, fc.nat(255), fc.nat(255), fc.nat(255)), (bytes) => {
    const dotted = bytes.join('.');
    const number = Buffer.from(bytes).readUInt32BE();
    const octal = bytes.map((byte) => `0${byte.toString(8)}`).join('.');
    const forms = [number, `0x${number.toString(16)}`, octal, `[::ffff:${dotted}]`, `[64:ff9b::${dotted}]`];
    for (const host of forms) expect(kindOfHost(new URL(`http://${host}/`))).toBe(kindOfAddress(dotted));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['LOCALHOST.', 'private'],
  ['feeds.localhost', 'private'],
  ['intranet', 'private'],
  ['wiki.corp.internal', 'private'],
  ['①②⑦.0.0.1', 'private'],
  ['localhost.example.org', 'public'],
])('the host %s is %s', (host, kind) => {
  expect(kindOfHost(new URL(`http://${host}/`))).toBe(kind);
});
