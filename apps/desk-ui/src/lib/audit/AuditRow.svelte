<script lang="ts">
  import type { AuditEntry } from '../api/types.ts';
  import Icon from '../ui/Icon.svelte';
  import When from '../ui/When.svelte';
  import { gistOf, phraseOf } from './sentences.ts';

  interface Props {
    entry: AuditEntry;
    isOpen: boolean;
    ontoggle: () => void;
    href: string | undefined;
    onfollow: ((subject: string) => void) | undefined;
  }
  let { entry, isOpen, ontoggle, href, onfollow }: Props = $props();
</script>

{#snippet reference(label: string, subject: string)}
  <dt>{label}</dt>
  <dd class="row">
    <code>{subject}</code>{#if onfollow}<button onclick={() => onfollow(subject)}>Its entries</button>{/if}
  </dd>
{/snippet}

<li>
  <button class="line" aria-expanded={isOpen} onclick={ontoggle}>
    <span class="arrow muted"><Icon name="chevron" size={13} /></span>
    <span class="words">
      <strong>{entry.actor.name}</strong>
      {phraseOf(entry)} <span class="muted">{gistOf(entry)}</span>
    </span>
    <span class="note figure"><When at={entry.at} /> · #{entry.seq}</span>
  </button>
  {#if isOpen}
    <div class="stack">
      {#if href}<p>
          <a class="link" {href}>
            {href.includes('/replay/')
              ? 'Replay this decision'
              : href.includes('/runs/')
                ? 'Open the run, with what it was told'
                : 'Open its page'}
          </a>
        </p>{/if}
      <dl class="facts">
        <dt>Action</dt>
        <dd><code>{entry.action}</code></dd>
        {@render reference('Subject', entry.subject)}
        {#if entry.cause}{@render reference('Cause', entry.cause)}{/if}
        <dt>Hash</dt>
        <dd><code>{entry.hash}</code></dd>
      </dl>
      <pre>{JSON.stringify(entry.data, null, 2)}</pre>
    </div>
  {/if}
</li>

<style>
  li {
    border-top: 1px solid var(--line);
    &:first-child {
      border-top: none;
    }
  }
  .line {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 0 10px;
    width: 100%;
    padding: 8px 16px 8px 12px;
    border: none;
    border-radius: 0;
    outline-offset: -2px;
    font-weight: 400;
    text-align: left;
  }
  .arrow {
    display: flex;
  }
  [aria-expanded='true'] .arrow {
    rotate: 90deg;
  }
  .words {
    overflow: hidden;
    text-overflow: ellipsis;
    .muted {
      margin-left: 6px;
    }
  }
  .stack {
    --control: 26px;
    --gap: 10px;
    padding: 4px 16px 14px 35px;
  }
  dl {
    align-items: baseline;
  }
  dd {
    text-align: left;
  }
  @media (max-width: 800px) {
    .line {
      grid-template-columns: auto minmax(0, 1fr);
    }
    .note {
      grid-column: 2;
    }
  }
</style>
