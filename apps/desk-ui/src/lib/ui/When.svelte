<script lang="ts">
  import { ago, dayAndTime } from '../format/time.ts';
  import { nowMs } from '../live/now.ts';

  interface Props {
    at: string;
    /** Only for the wall clock: a replay's times are not a while ago. */
    relative?: boolean;
  }
  let { at, relative = false }: Props = $props();
</script>

<time class="figure" datetime={at} title={at} aria-live="off">
  {relative ? ago(at, nowMs()) : dayAndTime(at)}
</time>
