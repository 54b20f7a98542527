export const meter = `
select;
`;
