export const strategies = ``;
