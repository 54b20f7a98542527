import { createSubscriber } from 'svelte/reactivity';

const subscribe = createSubscriber((update) => {
  const timer = setInterval(update, 1_000);
  return () => clearInterval(timer);
});

/** The wall clock. Markup that reads it is drawn again every second. */
export function nowMs(): number {
  subscribe();
  return Date.now();
}
