// What the process can learn about itself. Each question first asks Deno's sandbox, so that a
// program which was given only read and write access never meets a prompt or an error.
import type { Entry, Mount } from "./file_system.ts";

function isGranted(permission: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(permission).state === "granted";
}

export type Environment = (variable: string) => string | undefined;

/** Undefined if the variable is unset, empty, or hidden by the sandbox. */
export function environment(variable: string): string | undefined {
  return isGranted({ name: "env", variable }) && Deno.env.get(variable) || undefined;
}

let user: { id?: number } | undefined;

export function currentUser(): number | undefined {
  user ??= { id: isGranted({ name: "sys", kind: "uid" }) ? Deno.uid() ?? undefined : undefined };
  return user.id;
}

/** Whether the process has an owner's rights over an entry. Root has, and so has an unknown user. */
export function isOurs({ uid }: { uid?: number }): boolean {
  const user = currentUser();
  return !user || uid === undefined || uid === user;
}

export function hasWriteAccess(path: string): boolean {
  // Deno remembers each path that it is asked about, so the general question comes first.
  return isGranted({ name: "write" }) || isGranted({ name: "write", path });
}

/** Where the process's groups cannot be learned, it is taken to be in the entry's. */
export function modeLetsUsWrite({ mode, uid, gid }: Entry): boolean {
  const user = currentUser();
  if (!user) return true;
  if (uid === user) return (mode & 0o200) !== 0;
  const isMember = () => groups()?.includes(gid) ?? true;
  return (mode & 0o002) !== 0 || ((mode & 0o020) !== 0 && isMember());
}

function groups(): number[] | undefined {
  return aboutThisProcess("status").match(/^(Gid|Groups):.*/gm)?.join().match(/\d+/g)?.map(Number);
}

export function mountTable(): Mount[] {
  const unescape = (path: string) =>
    path.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8)));
  return Array.from(
    aboutThisProcess("mountinfo").matchAll(/^(?:\S+ ){4}(\S+) (r[ow])/gm),
    ([, path, access]) => ({ location: unescape(path), isReadOnly: access === "ro" }),
  );
}

/** Empty outside Linux, and where the sandbox hides `/proc`. */
function aboutThisProcess(name: string): string {
  try {
    return Deno.readTextFileSync(`/proc/self/${name}`);
  } catch {
    return "";
  }
}
