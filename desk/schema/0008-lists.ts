export const lists = `
drop index fills_company_id_market_idx;
create index on fills (company_id, market, id);
create index on settlements (company_id, market, id);
create index on orders (company_id, status, id) where status not in ('filled', 'cancelled');
`;
