// Runs a Go module's start-up now, and writes the memory and globals that result into the module,
// so that no edit has to. The layout is that of the WebAssembly specification's binary format.
import { Buffer } from "node:buffer";
import { instantiateGo } from "../../lib/languages/go/gofmt.ts";

const SECTION = { memory: 5, global: 6, export: 7, dataCount: 12, data: 11 };
const KIND = { global: 3 };
const OP = { i32Const: 0x41, i64Const: 0x42, end: 0x0b };
const TYPE = { i32: 0x7f, i64: 0x7e };
const HEADER_SIZE = 8;
const PAGE = 65536;
/** A segment costs V8 more than copying this many zeros does. */
const SHORTEST_GAP = 4096;

type Bytes = Uint8Array | number[];
/** Each section's contents by its id, in the module's order. */
type Sections = Map<number, Uint8Array>;

export function bake(module: Uint8Array): Uint8Array {
  const header = module.subarray(0, HEADER_SIZE);
  const sections = readSections(module);
  const { memory, globals } = start(header, sections);
  const segments = dataSegments(memory);
  sections.set(SECTION.memory, vector([join([0], unsigned(memory.length / PAGE))]));
  sections.set(SECTION.global, vector(globals.map(mutableGlobal)));
  sections.set(SECTION.data, vector(segments));
  sections.delete(SECTION.dataCount);
  return writeModule(header, sections);
}

/** Starts a copy of the module that exports its globals, under their numbers. */
function start(
  header: Uint8Array,
  sections: Sections,
): { memory: Uint8Array; globals: (number | bigint)[] } {
  const [globalCount] = readUnsigned(sections.get(SECTION.global)!, 0);
  const names = Array.from({ length: globalCount }, (_, index) => `${index}`);
  const added = names.map((name, i) => join(sized(Buffer.from(name)), [KIND.global], unsigned(i)));
  const exported = sections.get(SECTION.export)!;
  const [exportCount, first] = readUnsigned(exported, 0);
  const all = join(unsigned(exportCount + globalCount), exported.subarray(first), ...added);
  const copy = writeModule(header, new Map(sections).set(SECTION.export, all));

  // A clock that is the same in every build, and earlier than any real reading.
  const exports = instantiateGo(new WebAssembly.Module(copy), () => 1);
  (exports._initialize as () => void)();
  return {
    memory: new Uint8Array((exports.memory as WebAssembly.Memory).buffer),
    globals: names.map((name) => (exports[name] as WebAssembly.Global).value),
  };
}

/** Go's globals are its registers, which are all integers. */
function mutableGlobal(value: number | bigint): Uint8Array {
  const [type, op] = typeof value === "bigint" ? [TYPE.i64, OP.i64Const] : [TYPE.i32, OP.i32Const];
  return join([type, 1, op], signed(BigInt(value)), [OP.end]);
}

function dataSegments(memory: Uint8Array): Uint8Array[] {
  const spans: { start: number; end: number }[] = [];
  memory.forEach((byte, address) => {
    if (byte === 0) return;
    const last = spans.at(-1);
    if (last && address - last.end < SHORTEST_GAP) last.end = address + 1;
    else spans.push({ start: address, end: address + 1 });
  });
  return spans.map(({ start, end }) =>
    join([0, OP.i32Const], signed(BigInt(start)), [OP.end], sized(memory.subarray(start, end)))
  );
}

/** Custom sections, whose id is 0, only name the tools and are left out. */
function readSections(module: Uint8Array): Sections {
  const sections: Sections = new Map();
  for (let at = HEADER_SIZE; at < module.length;) {
    const [size, start] = readUnsigned(module, at + 1);
    if (module[at] !== 0) sections.set(module[at], module.subarray(start, start + size));
    at = start + size;
  }
  return sections;
}

function writeModule(header: Uint8Array, sections: Sections): Uint8Array<ArrayBuffer> {
  return join(header, ...Array.from(sections, ([id, contents]) => join([id], sized(contents))));
}

function join(...parts: Bytes[]): Uint8Array<ArrayBuffer> {
  return Buffer.concat(parts.map((part) => Uint8Array.from(part)));
}

function sized(bytes: Uint8Array): Uint8Array {
  return join(unsigned(bytes.length), bytes);
}

function vector(items: Uint8Array[]): Uint8Array {
  return join(unsigned(items.length), ...items);
}

// Numbers are LEB128: seven bits to a byte, lowest first, with the top bit set if more follow.

/** The number at `at`, and the offset after it. */
function readUnsigned(bytes: Uint8Array, at: number): [number, number] {
  if (bytes[at] < 0x80) return [bytes[at], at + 1];
  const [rest, end] = readUnsigned(bytes, at + 1);
  return [rest * 0x80 + (bytes[at] & 0x7f), end];
}

function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [value & 0x7f | 0x80, ...unsigned(value >>> 7)];
}

function signed(value: bigint): number[] {
  const low = Number(value & 0x7fn);
  return value >= -0x40n && value < 0x40n ? [low] : [low | 0x80, ...signed(value >> 7n)];
}
