export { booksAfter } from './books.ts';
export { inspectRecordings, openRecordings } from './feed.ts';
export { fingerprintOf } from './fingerprint.ts';
