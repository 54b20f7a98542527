import '../strategies/tables.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    successorVersions: {
      companyId: string;
      successorId: string;
      incumbentId: string;
      name: string;
      version: string;
      versionBefore: string;
    };
  }
}
