import { capture } from "../../scripts/run.ts";
import { isolatedIn } from "./tree.ts";

/** Runs git in a scratch directory, without the user's own settings. */
export async function git(cwd: string, ...args: string[]): Promise<void> {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const { code, stderr } = await capture("git", [...author, ...args], "", {
    cwd,
    env: isolatedIn(cwd),
  });
  if (code !== 0) throw new Error(stderr);
}

/** Makes a repository of a directory, with all of it in one commit. */
export async function commitAll(root: string): Promise<void> {
  await git(root, "init", "-q", "-b", "main");
  await git(root, "add", "-A");
  await git(root, "commit", "-qm", "Start");
}
