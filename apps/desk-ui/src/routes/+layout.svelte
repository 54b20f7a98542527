<script lang="ts">
  import '../styles/theme.css';
  import '../styles/text.css';
  import '../styles/controls.css';
  import '../styles/layout.css';
  import type { LayoutProps } from './$types';

  let { children }: LayoutProps = $props();
</script>

{@render children()}
