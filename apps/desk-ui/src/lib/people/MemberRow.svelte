<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Member } from '../api/types.ts';
  import { levels, type Level } from '../company/access.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import SavingSelect from '../ui/SavingSelect.svelte';
  import SignInLinkDialog from './SignInLinkDialog.svelte';

  let { member }: { member: Member } = $props();

  const workspace = useWorkspace();
  const options = (Object.keys(levels) as Level[]).map((level) => [level, labelOf(level)] as const);
  let isLinking = $state(false);
  let isRemoving = $state(false);
</script>

<li class="row">
  <div class="who">
    <p>{member.name}{member.id === workspace.me.id ? ' (you)' : ''}</p>
    <p class="note">{member.email}</p>
  </div>
  <SavingSelect
    label="Access level of {member.name}"
    value={member.level}
    {options}
    disabled={!workspace.can('manage')}
    save={(level) => dataOf(workspace.api.POST('/members', { body: { email: member.email, level } }))}
  />
  {#if workspace.me.operator}<button onclick={() => (isLinking = true)}>Sign-in link</button>{/if}
  {#if workspace.can('manage')}<button class="quiet" onclick={() => (isRemoving = true)}>Remove</button>{/if}

  {#if isLinking}<SignInLinkDialog
      person={member}
      isMe={member.id === workspace.me.id}
      onclose={() => (isLinking = false)}
    />{/if}
  {#if isRemoving}
    <FormDialog
      title="Remove {member.name}?"
      action="Remove"
      look="destroy"
      submit={() => dataOf(workspace.api.DELETE('/members/{id}', byId(member.id)))}
      onclose={() => (isRemoving = false)}
    >
      <p>They lose all access to this company. What they did stays in the audit trail.</p>
    </FormDialog>
  {/if}
</li>

<style>
  .who {
    flex: 1 1 220px;
  }
</style>
