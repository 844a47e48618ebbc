import { join } from "node:path";
import type { Overlay } from "../../change/overlay/overlay.ts";
import type { Plan } from "../../change/write/execute.ts";
import { type Batch, type Content, type Image, newFile, type Step } from "../../change/step.ts";
import { RequestError } from "../../fs/request_error.ts";
import { lineageOf } from "../../fs/resolver.ts";
import { isOurs } from "../../fs/system.ts";
import type { LineMap } from "../../text/line_map.ts";
import { isChange, isSameState, type State, type Transition } from "./transitions.ts";

/** What a restoration needs of the history. */
export interface Archive {
  image(version: string): Uint8Array | undefined;
  /** Where lines go between two versions, if an edit at one of the locations has led either way. */
  linesBetween(locations: readonly string[], old: string | undefined, fresh: string): LineMap;
}

/** The transitions that lead back. */
export function reversed(transitions: readonly Transition[]): Transition[] {
  const wentTo = new Map(transitions.map(({ location, from }) => [from, location]));
  return transitions.map(({ location, before, after, inPlace }) => (
    { location, before: after, after: before, from: wentTo.get(location), inPlace }
  ));
}

/**
 * Plans the steps that bring each location from its `before`, which it is in, to its `after`.
 * Throws what the overlay does, and a `RequestError` for content that the store no longer has.
 */
export function restoration(
  transitions: readonly Transition[],
  overlay: Overlay,
  archive: Archive,
): Plan["batches"] {
  const changing = transitions.filter(isChange);
  // Where a file and a directory change places, the one has to go before the other can come.
  const retyped = new Set(
    changing.filter(({ before, after }) =>
      before && after && isDirectory(before) !== isDirectory(after)
    )
      .map(({ location }) => location),
  );
  const isBlocked = ({ location }: Transition) =>
    retyped.size > 0 && lineageOf(location).some((at) => retyped.has(at));
  const arrivals = changing.filter(({ after }) => after && !isDirectory(after));
  const leaving = changing.filter(({ location, before, after }) =>
    before && (!after || retyped.has(location))
  );
  const restorer = new Restorer(transitions, overlay, archive);
  return [
    () => [
      ...restorer.bring(arrivals.filter((one) => !isBlocked(one))),
      ...restorer.remove(leaving),
    ],
    // A directory is empty only once the backups of the first batch are gone.
    () => restorer.removeDirectories(leaving),
    () => restorer.bring(arrivals.filter(isBlocked)),
  ].map((plan): Batch => ({ steps: plan(), watched: overlay.takeConsulted() }))
    .filter(({ steps }) => steps.length > 0);
}

class Restorer {
  #states: Map<string, Transition>;
  #sources: Set<string | undefined>;
  /** The locations that an earlier batch has given other content. */
  #refilled = new Set<string>();

  constructor(
    transitions: readonly Transition[],
    private readonly overlay: Overlay,
    private readonly archive: Archive,
  ) {
    this.#states = new Map(transitions.map((one) => [one.location, one]));
    this.#sources = new Set(transitions.map(({ from }) => from));
  }

  /** Moves come first, each once its way is free, since a rename keeps a file's inode and links. */
  bring(arrivals: readonly Transition[]): Step[] {
    const steps: Step[][] = [];
    const waiting = new Set(arrivals);
    for (let count = Infinity; waiting.size < count;) {
      count = waiting.size;
      for (const arrival of waiting) {
        const moved = this.#move(arrival);
        if (!moved) continue;
        steps.push(moved);
        waiting.delete(arrival);
      }
    }
    for (const arrival of waiting) steps.push(this.#write(arrival));
    for (const { location } of arrivals) this.#refilled.add(location);
    return steps.flat();
  }

  remove(leaving: readonly Transition[]): Step[] {
    return leaving.flatMap(({ location, before }) =>
      isDirectory(before!) || !this.overlay.at(location) ? [] : this.overlay.remove(location)
    );
  }

  /** One that holds someone else's files stays. */
  removeDirectories(leaving: readonly Transition[]): Step[] {
    const { overlay } = this;
    const isEmpty = (directory: string) =>
      overlay.at(directory)?.type === "directory" &&
      overlay.tree.fs.list(directory).every((name) => !overlay.at(join(directory, name)));
    return leaving.filter(({ before }) => isDirectory(before!)).map(({ location }) => location)
      .sort((a, b) => b.length - a.length)
      .flatMap((location) => isEmpty(location) ? overlay.removeDirectory(location) : []);
  }

  #move(arrival: Transition): Step[] | undefined {
    const { overlay } = this;
    const { location, from, after } = arrival;
    const source = from === undefined ? undefined : this.#states.get(from);
    if (!source || !overlay.at(from!) || this.#refilled.has(from!)) return undefined;
    if (!isChange(source)) return undefined;
    // What is in the way is lost by a move, which is right only if nothing else waits for it.
    if (overlay.at(location) && this.#sources.has(location)) return undefined;
    if (isSameState(source.before, after)) return overlay.move(from!, location);
    const isEdit = source.before?.version && after!.version &&
      isSameState({ ...source.before, version: after!.version }, after);
    return isEdit ? overlay.moveEdited(from!, location, this.#content(arrival)) : undefined;
  }

  #write(arrival: Transition): Step[] {
    const { overlay } = this;
    const { location, before, from, inPlace } = arrival;
    const { target, version, mode, uid, gid } = arrival.after!;
    const present = overlay.at(location);
    if (target !== undefined) return overlay.create(location, symlinkTo(target));
    if (present?.type !== "regular-file") {
      return overlay.create(location, newFile(this.#content(arrival).bytes, { mode, uid, gid }));
    }
    const rewrite = () =>
      before?.version === version
        ? []
        : overlay.rewrite(location, this.#content(arrival), inPlace && !from ? "share" : "part");
    // Writing to another user's file has cleared its set-id bits, and we cannot set them again.
    const bits = isOurs(present.attributes) ? 0o7777 : 0o777;
    const hasMode = mode === undefined || ((mode ^ present.attributes.mode!) & bits) === 0;
    const setMode = () => hasMode ? [] : overlay.setMode(location, mode);
    // A file is written while its mode lets it be.
    return present.attributes.mode! & 0o200
      ? [...rewrite(), ...setMode()]
      : [...setMode(), ...rewrite()];
  }

  #content({ location, from = location, after }: Transition): Content {
    const { overlay, archive } = this;
    const [old, version] = [this.#states.get(from)?.before?.version, after!.version!];
    const bytes = archive.image(version);
    if (bytes) return { bytes, lines: () => archive.linesBetween([location, from], old, version) };
    const path = overlay.tree.display(location);
    throw new RequestError(`the history does not have the content that ${path} needs`);
  }
}

function isDirectory({ type }: State): boolean {
  return type === "directory";
}

function symlinkTo(target: string): Image {
  return { type: "symlink", target, links: 0, size: target.length, attributes: {} };
}
