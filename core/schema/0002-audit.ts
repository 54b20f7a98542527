export const audit = `
create function refuse_change() returns trigger language plpgsql as $$
begin
  raise exception '% is append-only', tg_table_name;
end $$;

-- A chain's id is its company's, or the nil UUID for the instance itself.
create table audit_heads (
  chain_id uuid primary key,
  seq bigint not null,
  hash bytea not null
);

-- The data is text and not jsonb, because the hash covers its exact bytes.
create table audit_entries (
  chain_id uuid not null,
  seq bigint not null,
  at timestamptz(3) not null,
  actor_kind text not null,
  actor_id text,
  actor_name text not null,
  action text not null,
  subject text not null,
  cause text,
  data text not null,
  hash bytea not null,
  primary key (chain_id, seq)
);
create index on audit_entries (chain_id, subject, seq);
create trigger append_only before update or delete or truncate on audit_entries
  for each statement execute function refuse_change();

create table audit_checkpoints (
  chain_id uuid primary key,
  seq bigint not null,
  hash text not null,
  signature text not null
);

-- Locks the head, links the entries and moves the head in one statement, so the lock is held briefly.
create function append_audit(chain uuid, entries json) returns void language plpgsql as $$
declare
  head audit_heads;
  entry record;
begin
  select * into head from audit_heads where chain_id = chain for update;
  if not found then
    insert into audit_heads values (chain, 0, '') on conflict do nothing;
    select * into head from audit_heads where chain_id = chain for update;
  end if;
  for entry in
    select * from json_to_recordset(entries) as given (
      at timestamptz, "actorKind" text, "actorId" text, "actorName" text,
      action text, subject text, cause text, data text, digest text
    )
  loop
    head.seq := head.seq + 1;
    head.hash := sha256(head.hash || int8send(head.seq) || decode(entry.digest, 'hex'));
    insert into audit_entries values (
      chain, head.seq, entry.at, entry."actorKind", entry."actorId", entry."actorName",
      entry.action, entry.subject, entry.cause, entry.data, head.hash
    );
  end loop;
  update audit_heads set seq = head.seq, hash = head.hash where chain_id = chain;
end $$;
`;
