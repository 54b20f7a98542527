export const workspaces = `
select;
`;
