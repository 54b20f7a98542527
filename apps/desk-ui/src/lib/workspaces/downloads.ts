export interface Download {
  readonly name: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export function decode({ name, base64 }: { name: string; base64: string }): Download {
  const binary = atob(base64);
  return { name, bytes: new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index)) };
}

/** Undefined for what is not UTF-8 text. */
export function textOf({ bytes }: Download): string | undefined {
  if (bytes.includes(0)) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function save({ name, bytes }: { name: string; bytes: BlobPart }): void {
  // With any other type, a browser might open an agent's HTML as a page of the desk.
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
