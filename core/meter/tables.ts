import type { CompanyRow } from '../schema/tables.ts';
import type { Rates } from './price.ts';
import type { Provider } from './providers.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    providers: CompanyRow & Omit<Provider, 'id' | 'createdAt'>;
    priceOverrides: Omit<Rates, 'cacheWriteHour'> & { companyId: string; provider: string; model: string };
  }
}
