import { dirname } from "node:path";
import type { Access } from "../../fs/permissions.ts";
import type { RunOptions } from "../run_options.ts";
import { isOurs } from "../../fs/system.ts";
import { readText, rememberText, requireEditableLength } from "../../fs/text_file.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import type { Document } from "../../text/document.ts";
import { Guards } from "./guards.ts";
import { oddityOf } from "./odd_paths.ts";
import { type Content, type Image, inheritance, newFile, type Step, type Write } from "../step.ts";
import { forbid, refuse } from "./tree_fault.ts";
import { VirtualTree } from "./virtual_tree.ts";

/** Whether the other names of a rewritten file keep the old content, or share the new. */
export type HardLinks = "part" | "share";

/**
 * Plans changes to a tree. Each operation checks that it is allowed and possible, changes the
 * virtual tree, and returns the steps that would do the same on disk. One that fails throws what
 * `treeFaultOf` explains, and has changed nothing.
 */
export class Overlay extends VirtualTree {
  #guards: Guards;

  constructor(tree: WorkTree, readonly hardLinks: HardLinks, readonly options: RunOptions) {
    super(tree);
    this.#guards = new Guards(tree, options.dryRun);
  }

  permit(access: Access, location: string): void {
    this.#guards.permit(access, location);
  }

  /** The regular file that a location leads to, through any symlinks, with its text. */
  text(start: string): { location: string; file: Image; document: Document } {
    const location = this.resolver.follow(start);
    this.#guards.permit("read", location);
    const file = this.at(location) ?? refuse({ kind: location === start ? "missing" : "dangling" });
    if (file.type !== "regular-file") refuse({ kind: "wrong-type", entryType: file.type });
    const document = readText(file, () => this.read(file), this.tree.encoding);
    rememberText(this.read(file), document, this.tree.encoding);
    requireEditableLength(document);
    return { location, file, document };
  }

  /** The file or symlink, if there is one, in an entry that the flags let us change. */
  changeable(location: string): Image | undefined {
    this.#guards.permit("write", location);
    const image = this.at(location);
    if (image?.type === "directory" || image?.type === "special-file") {
      refuse({ kind: "wrong-type", entryType: image.type });
    }
    return image;
  }

  /** Refuses to give a file a name that can only be a slip. */
  requirePlausible(path: string): void {
    if (!path.endsWith("/") && this.at(this.locate(path))) return;
    const isDirectory = (folder: string) =>
      this.at(this.resolver.follow(this.tree.absolute(folder)))?.type === "directory";
    const oddity = oddityOf(path, isDirectory);
    if (oddity) forbid(oddity);
  }

  /** Refuses unless the content of `file`, which is at `location`, can be changed. */
  requireRewritable(location: string, file: Image): void {
    this.#guards.permit("write", location);
    this.#guards.requireWritable(file);
    this.#wayFor(location, file, this.hardLinks);
  }

  /** Gives a regular file other content. It keeps its mode and owner. */
  rewrite(location: string, { bytes, lines }: Content, hardLinks = this.hardLinks): Step[] {
    const file = this.changeable(location)!;
    this.#guards.requireWritable(file);
    const way = this.#wayFor(location, file, hardLinks);
    this.peek(file);
    const before = { ...file };
    if (way === "rename") this.set(location, newFile(bytes, file.attributes));
    else Object.assign(file, { bytes, size: bytes.length });
    return [{ kind: "rewrite", location, before, after: this.#snapshot(location)!, way, lines }];
  }

  /** Puts a new file or symlink in an entry. Other names of what was there stay as they are. */
  create(location: string, image: Image): Step[] {
    const previous = this.changeable(location);
    // A file with one name, replaced by one with its attributes, can as well be written in place.
    const canStay = previous?.links === 1 && image.attributes === inheritance(previous);
    const way = canStay ? this.#wayFor(location, previous, "part") : "rename";
    // Writing in place can fail halfway, and then the old content has to be put back.
    if (way !== "rename") this.peek(previous!);
    const before = this.#snapshot(location);
    const directories = this.#put(location, image, way);
    return [...directories, { kind: "create", location, before, after: { ...image }, way }];
  }

  /** Renames a file or symlink, over whatever the destination holds. */
  move(source: string, location: string): Step[] {
    const image = this.#removable(source);
    // A move would carry the content to a place where it can be read.
    this.#guards.permit("read", source);
    const before = this.#snapshot(location);
    const directories = this.#put(location, image, "rename");
    this.set(source, undefined);
    return [...directories, { kind: "rename", location, source, before, after: { ...image } }];
  }

  /** Puts edited content at `location` and removes `source`, whose other names keep the old. */
  moveEdited(source: string, location: string, content: Content): Step[] {
    const old = this.#removable(source);
    this.#guards.requireWritable(old);
    this.peek(old);
    const keepsInode = old.type === "regular-file" && old.links === 1 &&
      this.#wayFor(source, old, "part") === "in-place";
    if (keepsInode) return [...this.move(source, location), ...this.rewrite(location, content)];
    const made = { lines: content.lines, source: { location: source, image: { ...old } } };
    const steps = this.create(location, newFile(content.bytes, inheritance(old)));
    return [...steps.slice(0, -1), { ...steps.at(-1) as Write, ...made }, ...this.remove(source)];
  }

  remove(location: string): Step[] {
    const before = { ...this.#removable(location) };
    this.set(location, undefined);
    return [{ kind: "remove", location, before }];
  }

  /** Sets a regular file's permission bits, for all its names. */
  setMode(location: string, mode: number): Step[] {
    const file = this.changeable(location)!;
    this.#guards.requireOwner(file, location);
    const sharingObstacle = this.#guards.sharingObstacle(file, location);
    if (sharingObstacle) forbid(`${sharingObstacle}, and whose mode would change too`);
    const before = { ...file };
    file.attributes = { ...file.attributes, mode };
    return [{ kind: "set-mode", location, before, after: { ...file } }];
  }

  /** The caller knows that the steps before these empty the directory. */
  removeDirectory(location: string): Step[] {
    this.#guards.permit("write", location);
    const before = this.#snapshot(location)!;
    this.#guards.requireEntryChangeable(location, this.at(dirname(location)), before);
    this.set(location, undefined);
    return [{ kind: "remove", location, before }];
  }

  #removable(location: string): Image {
    const image = this.changeable(location) ?? refuse({ kind: "missing" });
    this.#guards.requireEntryChangeable(location, this.at(dirname(location)), image);
    return image;
  }

  /** Fills an entry, and returns the steps that make its missing directories. */
  #put(location: string, image: Image, way: Write["way"]): Step[] {
    const previous = this.changeable(location);
    const { missing, obstacle: parent } = this.resolver.parentsOf(location);
    if (parent) refuse({ kind: "wrong-type", entryType: this.at(parent)!.type, parent });
    this.#guards.requireWritable(previous);
    const top = missing[0] ?? location;
    if (way === "rename") this.#guards.requireEntryChangeable(top, this.at(dirname(top)), previous);
    const directories = missing.map((location): Step => {
      this.set(location, { type: "directory", links: 0, size: 0, attributes: {} });
      return { kind: "make-directory", location, after: this.#snapshot(location)! };
    });
    this.set(location, image);
    return directories;
  }

  /** A rename is the safer way, so a file is written in place only for a reason. */
  #wayFor(location: string, file: Image, hardLinks: HardLinks): Write["way"] {
    const hasOtherNames = file.links > 1;
    if (this.options.inPlace || (hasOtherNames && hardLinks === "share")) {
      const sharingObstacle = this.#guards.sharingObstacle(file, location);
      if (!sharingObstacle) return "in-place";
      if (this.options.inPlace) forbid(`${sharingObstacle}, and that --in-place would change too`);
    }
    const path = this.tree.display(location);
    const obstacle = isOurs(file.attributes)
      ? this.#guards.entryObstacle(location, this.at(dirname(location)), file)
      : `${path} belongs to another user`;
    if (!hasOtherNames) return obstacle ? "in-place" : "either";
    if (!obstacle) return "rename";
    forbid(`${obstacle}, so its hard link cannot be parted; --in-place changes all its names`);
  }

  #snapshot(location: string): Image | undefined {
    const image = this.at(location);
    return image && { ...image };
  }
}
