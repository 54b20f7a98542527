import { concat, getCreate2Address, keccak256, zeroPadValue } from 'ethers';
import type { WalletType } from './key.ts';

// The site's factories deploy each wallet with CREATE2, so its address follows from its owner's.
// The hex below is their creation code, which is hashed into that address.

const PROXY_FACTORY = '0xaB45c5A4B0c941a2F231C04C3f49182e1A254052';
const PROXY_CODE = concat([
  '0x3d3d606380380380913d393d73',
  PROXY_FACTORY,
  '0x5af4602a57600080fd5b602d8060366000396000f3363d3d373d3d3d363d73',
  '0x44e999d5c2F66Ef0861317f9A4805AC2e90aEB4f',
  '0x5af43d82803e903d91602b57fd5bf352e831dd',
  zeroPadValue('0x20', 32),
  zeroPadValue('0x', 32),
]);

const SAFE_FACTORY = '0xaacFeEa03eb1561C4e67d661e40682Bd20E3541b';
const SAFE_CODE_HASH = '0x2bce2127ff07fb632d16c8347c4ebf501f4841168bed00d9e6ef715ddb6fcecf';

const DEPOSIT_FACTORY = '0x00000000000Fb5C9ADea0298D729A0CB3823Cc07';
/** ERC-1967 proxies with 64 bytes of arguments: through a beacon since 2026-06-29, and direct before. */
const DEPOSIT_CODES = [
  concat([
    '0x6100923d8160233d3973',
    '0x7A18EDfe055488A3128f01F563e5B479D92ffc3a',
    '0x60195155f3363d3d373d3d363d602036600436635c60da',
    '0x1b60e01b36527fa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6c',
    '0xb3582b35133d50545afa5036515af43d6000803e604d573d6000fd5b3d6000f3',
  ]),
  concat([
    '0x61007d3d8160233d3973',
    '0x58CA52ebe0DadfdF531Cde7062e76746de4Db1eB',
    '0x60095155f3363d3d373d3d363d7f360894a13ba1a3210667c828492db98dca3e2076',
    '0xcc3735a920a3ca505d382bbc545af43d6000803e6038573d6000fd5b3d6000f3',
  ]),
];

/** The addresses that an owner's wallet of each type can have, the likeliest first. */
export function walletsOf(owner: string): Record<WalletType, string[]> {
  const ownerWord = zeroPadValue(owner, 32);
  const depositArguments = concat([zeroPadValue(DEPOSIT_FACTORY, 32), ownerWord]);
  return {
    eoa: [owner],
    proxy: [getCreate2Address(PROXY_FACTORY, keccak256(owner), keccak256(PROXY_CODE))],
    safe: [getCreate2Address(SAFE_FACTORY, keccak256(ownerWord), SAFE_CODE_HASH)],
    deposit: DEPOSIT_CODES.map((code) =>
      getCreate2Address(
        DEPOSIT_FACTORY,
        keccak256(depositArguments),
        keccak256(concat([code, depositArguments])),
      ),
    ),
  };
}
