/** The pages that GitHub, GitLab, Gitea and Bitbucket show for a folder or a file. */
const BROWSING =
  /^(?<repository>https?:\/\/[^/]+\/[^/]+\/.+?)\/(?:(?:-\/)?(?:tree|blob)|src(?:\/(?:branch|tag|commit))?)\/(?<place>.+)$/;
const OVER_SSH = /^(?:ssh:\/\/)?git@(?<host>[^:/]+)[:/](?<repository>.+)$/;

export interface Address {
  readonly repository: string;
  /** A branch, tag or commit, and perhaps a path after it. Only the repository knows where the one ends. */
  readonly place: string;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Reads what people paste: a clone URL, with `#ref` or not, or the address of a page in a repository. */
export function readAddress(pasted: string): Address {
  const [before = '', ref = ''] = pasted.trim().split('#');
  const written = before
    .replace(/^git\+/, '')
    .replace(OVER_SSH, 'https://$<host>/$<repository>')
    .replace(/^(?=[a-z0-9-]+(\.[a-z0-9-]+)+\/)/i, 'https://')
    .replace(/\?.*$/, '')
    .replace(/(?<=[^/])\/+$/, '');
  const page = BROWSING.exec(written)?.groups;
  const repository = page?.repository ?? written;
  // GitLab answers without the ending only by a redirect, which is not followed.
  const ending = repository.startsWith('https://gitlab.com/') && !repository.endsWith('.git') ? '.git' : '';
  return { repository: repository + ending, place: decoded(page?.place ?? (ref === 'readme' ? '' : ref)) };
}
