export const reviews = `
select;
`;
