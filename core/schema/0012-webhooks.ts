export const webhooks = `
select;
`;
