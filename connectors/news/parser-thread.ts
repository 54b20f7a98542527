import { parentPort, workerData } from 'node:worker_threads';
import { parseFeed, type FeedDocument } from './parse-feed.ts';

parentPort!.postMessage(parseFeed(workerData as FeedDocument));
