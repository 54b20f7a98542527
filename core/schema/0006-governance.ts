export const governance = `
select;
`;
