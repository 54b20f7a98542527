export const briefing = `
select;
`;
