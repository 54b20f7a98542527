export const baskets = ``;
