/**
 * Why a path, as it was written, looks meant for a shell or for Windows. Taken as it stands, `~/x`
 * would make a folder named `~`. Starting the path with `./` says that this is wanted.
 */
export function oddityOf(path: string, isDirectory: (path: string) => boolean): string | undefined {
  if (path.endsWith("/")) return `${path} ends in a slash; name the file too`;
  if (path.startsWith("./")) return undefined;
  const insist = `or ./${path} for a name with those very characters`;
  if (/^~(\/|$)/.test(path)) {
    return `the ~ of ${path} is not expanded; write the path in full, ${insist}`;
  }
  if (/^[a-z]:[\\/]/i.test(path)) {
    return `${path} starts with a drive letter; write a path from the root, ${insist}`;
  }
  const folder = /^([^\\]*[^\\/])\\/.exec(path)?.[1];
  if (folder && isDirectory(folder)) {
    return `${path} has a backslash after the folder ${folder}; ` +
      `write ${path.replaceAll("\\", "/")}, ${insist}`;
  }
}
