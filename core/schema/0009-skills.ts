export const skills = `
select;
`;
