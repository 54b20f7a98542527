/** Only what a form has changed, so that saving it undoes nothing that someone else changed meanwhile. */
export function changesIn<Fields extends object>(edited: Fields, original: NoInfer<Fields>): Partial<Fields> {
  const changed = Object.entries(edited).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(original[name as keyof Fields]),
  );
  return Object.fromEntries(changed) as Partial<Fields>;
}
