import { showSignIn } from '../api/client.ts';
import { fetchNotingOutage } from '../api/database.svelte.ts';
import { announce, announceEverything } from './changes.ts';

/** The server speaks every two seconds, so a silence this long is a link that has died without closing. */
const SILENCE_MS_MAX = 8_000;
const RECONNECT_MS = 1_500;

/** Follows a company's changes while its component lives and the tab is visible. */
export class Connection {
  /** When the server was last heard, while it cannot be. */
  lostAt = $state<string>();
  readonly #url: string;
  #heardAt = new Date();

  constructor(url: string) {
    this.#url = url;
    let isVisible = $state(!document.hidden);
    $effect(() => {
      const leaving = new AbortController();
      document.addEventListener('visibilitychange', () => (isVisible = !document.hidden), leaving);
      // An open stream tells the desk that someone is watching, which a hidden tab must not claim.
      if (isVisible) void this.#stayConnected(leaving.signal);
      return () => leaving.abort();
    });
  }

  async #stayConnected(leaving: AbortSignal): Promise<void> {
    while (!leaving.aborted) {
      // However it ends, the answer is to say so and connect again.
      await this.#listen(leaving).catch(() => undefined);
      if (leaving.aborted) return;
      this.lostAt = this.#heardAt.toISOString();
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }

  /** Not EventSource, which hides both the status of a refusal and the comments that show the link is alive. */
  async #listen(leaving: AbortSignal): Promise<void> {
    const silent = new AbortController();
    let watchdog = setTimeout(() => silent.abort(), SILENCE_MS_MAX);
    const response = await fetchNotingOutage(this.#url, AbortSignal.any([leaving, silent.signal]));
    if (response.status === 401) return showSignIn();
    if (response.status === 403 || response.status === 404) return announce(['company']);
    if (!response.ok || !response.body) return;
    this.lostAt = undefined;
    announceEverything();

    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      this.#heardAt = new Date();
      clearTimeout(watchdog);
      watchdog = setTimeout(() => silent.abort(), SILENCE_MS_MAX);
      const lines = (unfinished + chunk.value).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines.filter((each) => each.startsWith('data:'))) {
        announce((JSON.parse(line.slice('data:'.length)) as { topics: string[] }).topics);
      }
    }
  }
}
