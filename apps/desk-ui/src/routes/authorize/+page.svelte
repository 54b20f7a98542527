<script lang="ts">
  import { page } from '$app/state';
  import { dataOf, instanceApi } from '#lib/api/client.ts';
  import { Failure } from '#lib/api/failure.ts';
  import { isAble } from '#lib/company/access.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Doorway from '#lib/ui/Doorway.svelte';
  import Form from '#lib/ui/Form.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';

  const asked = (name: string): string => page.url.searchParams.get(name) ?? '';
  const asker = { client: asked('client_id'), redirectUri: asked('redirect_uri') };
  const theirState = page.url.searchParams.get('state') ?? undefined;
  const wantedId = /\/companies\/([^/]+)\/mcp/.exec(asked('resource'))?.[1]?.toLowerCase();

  const request = new LiveQuery([], async () => {
    if (asked('response_type') !== 'code' || asked('code_challenge_method') !== 'S256')
      throw new Failure('The assistant must ask for a code, with PKCE and S256.', 400);
    if (!wantedId) throw new Failure("The assistant must name a company's MCP address as its resource.", 400);
    const { name } = await dataOf(instanceApi.GET('/api/v1/grant-requests', { params: { query: asker } }));
    const company = await dataOf(
      instanceApi.GET('/api/v1/companies/{companyId}', { params: { path: { companyId: wantedId } } }),
    );
    return { name, company };
  });

  async function allow(company: string): Promise<void> {
    const body = { ...asker, company, state: theirState, codeChallenge: asked('code_challenge') };
    location.assign((await dataOf(instanceApi.POST('/api/v1/grants', { body }))).redirectTo);
  }

  function refuse(): void {
    const back = new URL(asker.redirectUri);
    back.searchParams.set('error', 'access_denied');
    if (theirState !== undefined) back.searchParams.set('state', theirState);
    location.assign(back);
  }
</script>

<Doorway title="Let an assistant in?">
  <Loaded query={request}>
    {#snippet children({ name, company })}
      {const { protocol, host } = $derived(new URL(asker.redirectUri))}
      <Form action="Allow" submit={() => allow(company.id)} oncancel={refuse}>
        <p>
          A program that calls itself <strong>{name}</strong> asks to act for you in
          <strong>{company.name}</strong>. The access goes to
          <strong>{protocol === 'https:' ? host : `${protocol}//${host}`}</strong>.
        </p>
        <dl class="facts">
          <dt>It can</dt>
          <dd>Read all that you can{isAble(company.level, 'work') ? ', and write tickets' : ''}</dd>
          <dt>It cannot</dt>
          <dd>Approve, trade, or change anything else</dd>
        </dl>
        <p class="muted">
          Allow it only if you have just asked to connect it. You can end its access in Settings.
        </p>
      </Form>
    {/snippet}
  </Loaded>
</Doorway>
