export const codingAgents = `
select;
`;
