export const sportsbooks = ``;
