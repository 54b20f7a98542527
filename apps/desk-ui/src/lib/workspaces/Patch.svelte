<script lang="ts">
  import { revealHidden } from '../skills/skills.ts';
  import { stretchesOf } from './patch.ts';

  let { patch }: { patch: string } = $props();
</script>

<div>
  {#each stretchesOf(revealHidden(patch)) as { kind, text }, index (index)}<pre
      class={kind}>{text}</pre>{/each}
</div>

<style>
  div {
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: 6px;
  }
  pre {
    padding: 0 10px;
    border-radius: 0;
    background: none;
  }
  .heading {
    padding-block: 6px;
    background: var(--sunken);
    font-weight: 600;
  }
  .place {
    color: var(--muted);
  }
  .added {
    background: var(--good-wash);
  }
  .removed {
    background: var(--bad-wash);
  }
</style>
