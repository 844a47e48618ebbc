import { join } from "node:path";
import { failureOf } from "../../fs/file_system.ts";
import type { WorkTree } from "../../fs/work_tree.ts";

const MAX_SEARCHED_ENTRIES = 5000;

/** How many writable names each inode has among the entries nearest to the top of the root. */
export function countNames({ fs, root, policy }: WorkTree): Map<string, number> {
  const counts = new Map<string, number>();
  const queue = [root];
  for (let i = 0; i < Math.min(queue.length, MAX_SEARCHED_ENTRIES); i++) {
    failureOf(() => {
      const entry = policy.refusal("write", queue[i]) && i > 0 ? undefined : fs.stat(queue[i]);
      if (entry) counts.set(entry.id, (counts.get(entry.id) ?? 0) + 1);
      if (entry?.type !== "directory" || queue.length >= MAX_SEARCHED_ENTRIES) return;
      for (const name of fs.list(queue[i])) queue.push(join(queue[i], name));
    });
  }
  return counts;
}
