<script lang="ts">
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import When from '../ui/When.svelte';
  import type { Version, VersionedDocument } from './document.ts';
  import TextDiff from './TextDiff.svelte';

  interface Props {
    document: VersionedDocument;
    shown: Version;
    newest: Pick<Version, 'version' | 'text'>;
    onclose: () => void;
  }
  let { document, shown, newest, onclose }: Props = $props();

  const earlier = new LiveQuery([], async () => {
    const { items } = await document.list({ limit: 1, cursor: String(shown.version) });
    return items[0]?.text ?? '';
  });

  async function restore(): Promise<void> {
    const reason = `Restored version ${shown.version}.`;
    await document.save?.({ text: shown.text, reason, replaces: newest.version });
    onclose();
  }
</script>

<Dialog title="Version {shown.version} of the {document.noun}" {onclose}>
  <div class="stack">
    <p><span class="muted">{shown.author.name}, <When at={shown.createdAt} />.</span> {shown.reason}</p>
    <Loaded query={earlier}>
      {#snippet children(before)}<TextDiff {before} after={shown.text} />{/snippet}
    </Loaded>
    {#if document.save && shown.text !== newest.text}
      <div class="row"><ActionButton act={restore}>Restore this version</ActionButton></div>
    {/if}
  </div>
</Dialog>
