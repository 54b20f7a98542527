export { readKalshiKey, type KalshiKey } from './api/key.ts';
export { runDemoChecks } from './checks/demo.ts';
export { connectKalshi } from './connection.ts';
