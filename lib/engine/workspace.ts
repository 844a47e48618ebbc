import type { Dialect } from "../change/plan.ts";
import { disk } from "../fs/disk.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import type { RunOptions } from "../fs/run_options.ts";
import { WorkTree } from "../fs/work_tree.ts";
import type { GrepQuery } from "../search/grep.ts";
import type { Listing, PrintedListing, SearchOptions } from "../search/listing.ts";
import type { ReadRequest } from "../search/read.ts";
import type { Memory } from "../session/memory.ts";
import { lazily } from "../text/lazy.ts";
import type { Note } from "../text/note.ts";
import { dialectOf } from "./dialect_of.ts";
import { loadPatches, loadScripts } from "./dialects.ts";
import { type Host, resultOf, runEdit } from "./pipeline.ts";
import type { EditOptions, EditResult } from "./result.ts";

const loadMemory = lazily(() => import("../session/memory.ts"));
const loadSessionFile = lazily(() => import("../session/session_file.ts"));
const loadRead = lazily(() => import("../search/read.ts"));
const loadGrep = lazily(() => import("../search/grep.ts"));

const AGENT_PAGE_BYTES = 30_000;

/** The settings of a {@linkcode Workspace}. A call's own options override them. */
export interface WorkspaceOptions extends RunOptions {
  /** Keep aliases and the last rejected script: `true` in memory, or in the file at this path. */
  session?: boolean | string;
  /** The most bytes of text and notes that a call gives. With `agent` it is 30,000. */
  maxBytes?: number;
}

/** The options of one read or search. */
export type ReadOptions = Pick<WorkspaceOptions, "maxBytes" | "signal">;

/** A directory to read and edit, safely beside other writers. Failures are results, not errors. */
export interface Workspace {
  /** Applies, previews or translates a script, a patch or a unified diff. */
  edit(input: string, options?: EditOptions): Promise<EditResult>;
  /** Swaps new targets into the session's last rejected script, and runs that again. */
  recover(payload: string, options?: EditOptions): Promise<EditResult>;
  /** Tells the session that the translation with this report was applied. False if there is none. */
  confirm(report: string): Promise<boolean>;
  /** The rows of files. */
  read(request: ReadRequest, options?: ReadOptions): Promise<Listing>;
  /** The rows that match a pattern. */
  grep(query: GrepQuery, options?: ReadOptions): Promise<Listing>;
}

/** Opens a directory for reading and editing. Nothing needs to be closed afterwards. */
export function openWorkspace(options: WorkspaceOptions = {}): Workspace {
  return new HostedWorkspace(options);
}

type AnyDialect = Dialect<EditResult["detail"], EditOptions>;

/** A workspace, with the settings and methods that only our own front ends need. */
export class HostedWorkspace implements Workspace {
  #memory?: Memory;

  constructor(readonly options: WorkspaceOptions, private readonly host: Host = {}) {}

  edit(input: string, options?: EditOptions): Promise<EditResult> {
    return this.#run(input, options, (memory) => dialectFor(input, memory));
  }

  recover(payload: string, options?: EditOptions): Promise<EditResult> {
    return this.#run(
      payload,
      options,
      async (memory) => (memory ?? new (await loadMemory()).Memory()).recoveries,
    );
  }

  async confirm(report: string): Promise<boolean> {
    const { root = "." } = this.options;
    const { value, notes } = await this.#inSession((memory) => memory?.confirm(report, root));
    return value === true && notes.length === 0;
  }

  read(request: ReadRequest, options?: ReadOptions): Promise<Listing> {
    return this.#list(options, async (...where) => (await loadRead()).read(request, ...where));
  }

  grep(query: GrepQuery, options?: ReadOptions): Promise<Listing> {
    return this.#list(options, async (...where) => (await loadGrep()).grep(query, ...where));
  }

  /** The result for an input that could not be taken, in the words of its dialect. */
  async decline(input: string, detail: string): Promise<EditResult> {
    const dialect = await dialectFor(input);
    return resultOf(dialect.decline(input, { kind: "unreadable", detail }, {}));
  }

  /** Throws a `RequestError` if the root or the session file is of no use. */
  async check(): Promise<void> {
    this.#openTree();
    await this.#inSession(() => {});
  }

  async #run(
    input: string,
    given: EditOptions | undefined,
    choose: (memory?: Memory) => Promise<AnyDialect>,
  ): Promise<EditResult> {
    const options = this.#with(given);
    const host = { locks: true, checksDrift: true, ...this.host };
    try {
      const { value: result, notes } = await this.#inSession(
        async (memory) => runEdit(await choose(memory), input, options, host),
        options.signal,
      );
      return { ...result, ...resultOf(result, { notes: [...result.notes, ...notes] }) };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return this.decline(input, error.message);
    }
  }

  async #inSession<T>(
    use: (memory?: Memory) => T | Promise<T>,
    signal?: AbortSignal,
  ): Promise<{ value: T; notes: Note[] }> {
    const { session } = this.options;
    if (typeof session === "string") {
      return (await loadSessionFile()).withSessionFile(session, signal, use);
    }
    const module = session ? await loadMemory() : undefined;
    return { value: await use(module && (this.#memory ??= new module.Memory())), notes: [] };
  }

  async #list(
    given: ReadOptions | undefined,
    list: (tree: WorkTree, options: SearchOptions) => Promise<PrintedListing>,
  ): Promise<Listing> {
    try {
      const { printed: _, ...listing } = await list(this.#openTree(), this.#with(given));
      return listing;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return { text: "", notes: [], error: error.message };
    }
  }

  #openTree(): WorkTree {
    const { root = ".", permissions } = this.options;
    return concerning(`cannot work in ${root}`, () => new WorkTree(disk, root, permissions));
  }

  /** An option that a call leaves undefined does not override the workspace's. */
  #with<T extends object>(given?: T): WorkspaceOptions & Partial<T> {
    const defined = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
    const options = { ...this.options, ...Object.fromEntries(defined) as Partial<T> };
    return {
      ...options,
      maxBytes: options.maxBytes ?? (options.agent ? AGENT_PAGE_BYTES : undefined),
    };
  }
}

function dialectFor(input: string, memory?: Memory): Promise<AnyDialect> {
  if (dialectOf(input) === "patch") return loadPatches();
  return memory ? Promise.resolve(memory.scripts) : loadScripts();
}
