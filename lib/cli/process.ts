import { type Environment, environment } from "../fs/system.ts";

export interface Output {
  writeSync(bytes: Uint8Array): number;
  isTerminal(): boolean;
}

/** All that the command needs of its process, so that tests can run it inside their own. */
export interface Process {
  stdin: {
    readSync(buffer: Uint8Array): number | null;
    isTerminal(): boolean;
    readonly readable: AsyncIterable<Uint8Array>;
  };
  stdout: Output;
  stderr: Output;
  environment: Environment;
  /** A path that was given from the caller's directory, in a form that this process can open. */
  reach(path: string): string;
  /** From here on a signal only asks to stop, so that none can cut a commit short. */
  deferSignals(): AbortSignal;
  /** Has Deno's sandbox see to it that the process cannot do what it is not meant to. */
  giveUp(permission: "write" | "net"): void;
}

/** Paths, locks, modes and signals are all taken to be those of POSIX. */
export function whyUnsupported(system: string): string | undefined {
  if (system === "windows") return "hpatch: Windows is not supported; run the Linux build in WSL";
}

/** Past a limit on file size, a write to the history then fails, where it would kill the process. */
export function surviveLargeWrites(): void {
  Deno.addSignalListener("SIGXFSZ", () => {});
}

export const thisProcess: Process = {
  stdin: Deno.stdin,
  stdout: Deno.stdout,
  stderr: Deno.stderr,
  environment,
  reach: (path) => path,
  deferSignals() {
    const controller = new AbortController();
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      Deno.addSignalListener(name, () => controller.abort());
    }
    return controller.signal;
  },
  giveUp: (name) => void Deno.permissions.revokeSync({ name }),
};
