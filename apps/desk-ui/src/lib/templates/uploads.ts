import { Failure } from '../api/failure.ts';

const BYTES_MAX = 10_000_000;

async function base64Of(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCodePoint(byte)).join(''));
}

/** One file, or a folder's files by their paths within it. */
export async function uploadsOf(chosen: FileList): Promise<{ path: string; base64: string }[]> {
  const files = [...chosen].filter(
    ({ webkitRelativePath }) => !/\/(\.git|node_modules)\//.test(webkitRelativePath),
  );
  if (files.reduce((sum, { size }) => sum + size, 0) > BYTES_MAX)
    throw new Failure('That is larger than a template may be: 10 MB.');
  return Promise.all(
    files.map(async (file) => ({
      path: file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name,
      base64: await base64Of(file),
    })),
  );
}
