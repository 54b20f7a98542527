export const research = ``;
