/** Eight random characters, which name one edit. */
export function newEditId(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, "0");
}

/** It does not include the destination's name, which can be the longest allowed already. */
export function temporaryName(editId: string): string {
  return `.hpatch-${editId}_${newEditId()}`;
}

/** The edit that a name is a temporary file of, if it is one. */
export function editIdOf(name: string): string | undefined {
  return /^\.hpatch-([0-9a-z]{8})_[0-9a-z]{8}$/.exec(name)?.[1];
}
