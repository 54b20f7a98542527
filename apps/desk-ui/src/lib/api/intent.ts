function randomId(): string {
  // crypto.randomUUID is missing on a page that is served over plain HTTP from another machine.
  return `desk-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;
}

/**
 * Gives each wish its own `clientId`. Sending the same fields again before they have succeeded repeats the id,
 * so a retry after a lost answer cannot act twice.
 */
export class Intent {
  readonly #unanswered = new Map<string, string>();

  async send<Fields extends object, Result>(
    fields: Fields,
    request: (body: Fields & { clientId: string }) => Promise<Result>,
  ): Promise<Result> {
    const wish = JSON.stringify(fields);
    const clientId = this.#unanswered.get(wish) ?? randomId();
    this.#unanswered.set(wish, clientId);
    const result = await request({ ...fields, clientId });
    this.#unanswered.delete(wish);
    return result;
  }
}
