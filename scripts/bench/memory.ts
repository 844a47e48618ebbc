import { capture } from "../run.ts";

export async function residentMb(pid: number): Promise<number> {
  const { stdout } = await capture("ps", ["-o", "rss=", "-p", String(pid)]);
  return Math.round(Number(stdout) / 1024);
}
