<script lang="ts">
  import ActivityPanel from '../activity/ActivityPanel.svelte';
  import type { Desk } from '../api/types.ts';
  import Queue from '../approvals/Queue.svelte';
  import FeedHealthPanel from '../desk/FeedHealthPanel.svelte';
  import LimitsPanel from '../desk/LimitsPanel.svelte';
  import FunnelPanel from '../funnel/FunnelPanel.svelte';
  import GoalsPanel from '../goals/GoalsPanel.svelte';
  import EquityPanel from '../portfolio/EquityPanel.svelte';
  import Headlines from '../portfolio/Headlines.svelte';
  import { livePortfolio } from '../portfolio/live-portfolio.ts';
  import LatestReport from '../reports/LatestReport.svelte';

  let { desk }: { desk: Desk } = $props();

  const portfolio = livePortfolio();
</script>

<div class="overview">
  <div class="headlines"><Headlines {portfolio} /></div>
  <div class="requests"><Queue brief /></div>
  <div class="equity"><EquityPanel bankroll={desk.bankroll} /></div>
  <div class="activity"><ActivityPanel /></div>
  <div class="standing">
    <FunnelPanel />
    <div class="pair"><LimitsPanel {desk} {portfolio} /><GoalsPanel /></div>
    <FeedHealthPanel />
    <LatestReport />
  </div>
</div>

<style>
  .overview {
    display: grid;
    grid-template:
      'headlines headlines'
      'requests activity'
      'equity activity'
      'standing activity' 1fr
      / minmax(0, 1fr) minmax(380px, 38%);
    column-gap: var(--gap);
  }
  /* Margins, not a row gap, so that the row of requests takes no room while there are none. */
  .overview > div > :global(*) {
    margin-bottom: var(--gap);
  }
  .headlines {
    grid-area: headlines;
  }
  .requests {
    display: grid;
    grid-area: requests;
    grid-template-columns: minmax(0, 1fr);
  }
  .equity {
    grid-area: equity;
  }
  .activity {
    display: grid;
    grid-area: activity;
    grid-template-columns: minmax(0, 1fr);
  }
  .standing {
    grid-area: standing;
  }
  .pair {
    --least: 290px;
    align-items: stretch;
  }

  @media (max-width: 1200px) {
    .overview {
      grid-template: 'requests' 'headlines' 'equity' 'activity' 'standing' / minmax(0, 1fr);
    }
  }
</style>
