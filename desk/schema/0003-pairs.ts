export const pairs = ``;
