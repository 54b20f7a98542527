export const research = `
create table feeds (
  id uuid primary key,
  company_id uuid not null references companies,
  name text not null,
  url text not null,
  own_network boolean not null,
  search jsonb,
  last_query text not null default '',
  etag text,
  last_modified text,
  seen text[],
  tried_at timestamptz,
  read_at timestamptz,
  next_at timestamptz not null default now(),
  held_until timestamptz not null default now(),
  failures integer not null default 0,
  problem text,
  added integer not null default 0
);
create unique index on feeds (company_id, md5(url)) where search is null;
create unique index on feeds (company_id) where search is not null;
create index on feeds (company_id, id);

alter table news add column published_at timestamptz;
create index on signals (news_id) where news_id is not null;
`;
