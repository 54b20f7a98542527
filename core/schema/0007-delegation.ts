export const delegation = `
select;
`;
