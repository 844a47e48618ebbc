import type { FileChange, FileVersion } from "../fs/file_change.ts";
import type { Note } from "../text/note.ts";
import type { Overlay } from "./overlay.ts";
import { type Image, isWrite, locationsOf, type Step, USUAL_MODE } from "./step.ts";

/** One change for each file that a batch's steps touch. Ask before they run: it reads content. */
export function changesOf(steps: readonly Step[], overlay: Overlay): FileChange[] {
  const version = (location: string, image?: Image): FileVersion | undefined =>
    image && {
      path: overlay.tree.display(location),
      mode: image.attributes.mode ?? USUAL_MODE,
      target: image.target,
      bytes: overlay.peek(image),
    };
  const changes: FileChange[] = [];
  const movedAway = new Set(steps.flatMap((step) => isWrite(step) && step.source?.location || []));
  let previous: Step | undefined;
  for (const step of steps) {
    if ((step.before ?? step.after)!.type === "directory") continue;
    if (step.kind === "remove" && movedAway.has(step.location)) continue;
    const here = version(step.kind === "respell" ? step.from : step.location, step.before);
    const after = version(step.kind === "respell" ? step.to : step.location, step.after);
    const source = step.kind === "rename"
      ? version(step.source, step.after)
      : isWrite(step) && step.source && version(step.source.location, step.source.image);
    if (previous?.location === step.location) changes.at(-1)!.after = after;
    else changes.push(source ? { before: source, after, replaced: here } : { before: here, after });
    previous = step;
  }
  return changes;
}

/** What the steps did to names of a file that the input does not mention. */
export function hardLinkNotes(steps: readonly Step[], { tree, hardLinks }: Overlay): Note[] {
  const namesTouched = new Map<string | undefined, number>();
  for (const location of new Set(steps.flatMap(locationsOf))) {
    const id = tree.entry(location)?.id;
    namesTouched.set(id, (namesTouched.get(id) ?? 0) + 1);
  }
  return steps.flatMap((step): Note[] => {
    const source = isWrite(step) && hardLinks === "part" ? step.source?.image : undefined;
    const file = step.kind === "rewrite" || step.kind === "set-mode" ? step.before : source;
    const entry = file?.origin && file.links > 1 ? tree.entry(file.origin) : undefined;
    if (!entry) return [];
    const path = tree.display(step.location);
    if (isWrite(step) && step.way !== "in-place") {
      const message = "a hard link was parted; the file's other names keep the old text";
      return [{ kind: "hard-link-parted", path, message }];
    }
    const message = "the file has hard links, and its other names have changed with it";
    return entry.links > namesTouched.get(entry.id)!
      ? [{ kind: "hard-link-shared", path, message }]
      : [];
  });
}
