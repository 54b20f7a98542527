<script lang="ts">
  import { goto } from '$app/navigation';
  import { liveCompanies } from '../company/companies.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import SignOut from '../people/SignOut.svelte';
  import { destinationsOf } from './navigation.ts';
  import NavLink from './NavLink.svelte';

  const workspace = useWorkspace();
  const companies = liveCompanies();
</script>

<div class="menu">
  <select
    aria-label="Company"
    value={workspace.href()}
    onchange={({ currentTarget }) => goto(currentTarget.value)}
  >
    {#each companies.value ?? [workspace.company] as { id, name } (id)}
      <option value="/c/{id}">{name}</option>
    {/each}
    {#if workspace.me.operator}<option value="/new">New company…</option>{/if}
  </select>
  <nav aria-label="Pages" class="stack">
    {#each destinationsOf(workspace) as group, index (index)}
      <div>
        {#each group as to (to.href)}<NavLink {to} />{/each}
      </div>
    {/each}
  </nav>
  <div class="person">
    <div>
      <p><strong>{workspace.me.name}</strong></p>
      <p class="note">{labelOf(workspace.company.level ?? 'no')} access</p>
    </div>
    <SignOut />
  </div>
</div>

<style>
  .menu {
    --gap: 14px;
    display: grid;
    flex: 1;
    grid-template: auto 1fr auto / minmax(0, 1fr);
    gap: var(--gap);
  }
  select {
    padding-left: 8px;
    font-size: 0.82rem;
    font-weight: 550;
  }
  .person {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 10px 0 0 10px;
    border-top: 1px solid var(--line);
  }
</style>
