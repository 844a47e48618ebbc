// Edits Deno's runtime, an x86-64 Linux program, as `strip`, `patchelf` and `prelink` would, so
// that a build needs none of them. Names and offsets are those of elf(5).

const [ET_EXEC, ET_DYN] = [2, 3];
const EM_X86_64 = 62;
const [PT_LOAD, PT_DYNAMIC] = [1, 2];
const [SHN_UNDEF, SHN_ABS, STT_TLS] = [0, 0xfff1, 6];
const SIZE = { segment: 56, setting: 16, relocation: 24, symbol: 24 };

/** The tags in the dynamic section whose values are addresses. */
const ADDRESS_TAGS = {
  PLTGOT: 3,
  HASH: 4,
  STRTAB: 5,
  SYMTAB: 6,
  RELA: 7,
  INIT: 12,
  FINI: 13,
  JMPREL: 23,
  INIT_ARRAY: 25,
  FINI_ARRAY: 26,
  GNU_HASH: 0x6ffffef5,
  VERSYM: 0x6ffffff0,
  VERNEED: 0x6ffffffe,
};
const DT = {
  ...ADDRESS_TAGS,
  PLTRELSZ: 2,
  RELASZ: 8,
  RPATH: 15,
  RUNPATH: 29,
  RELACOUNT: 0x6ffffff9,
};

/** Where programs with a fixed address usually start. */
const FIXED_ADDRESS = 0x400000;

interface Segment {
  /** The offset of its own program header. */
  header: number;
  type: number;
  offset: number;
  address: number;
  size: number;
}

export function isAmd64Elf(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return view.getUint32(0) === 0x7f454c46 && view.getUint16(18, true) === EM_X86_64;
}

/** A program, which each method changes in place. */
export class Elf {
  readonly #view: DataView;

  constructor(public bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset);
  }

  /** Drops the symbols, the debugging data and the section table, which no segment loads. */
  strip(): void {
    const end = Math.max(...this.#segments().map(({ offset, size }) => offset + size));
    this.bytes = this.bytes.subarray(0, end);
    this.#write(40, 0); // e_shoff
    this.#view.setUint32(60, 0); // e_shnum and e_shstrndx
  }

  /** Without this, a `lib/libdl.so.2` beside the program's folder would be loaded into it. */
  removeLibraryPath(): void {
    for (const tag of [DT.RPATH, DT.RUNPATH]) {
      const settings = this.#settings();
      const removed = settings.find((at) => this.#read(at) === tag);
      if (removed === undefined) continue;
      this.bytes.copyWithin(removed, removed + SIZE.setting, settings.at(-1)! + SIZE.setting);
    }
  }

  /**
   * Gives the program a fixed address. The loader then has no need to add the address of the day to
   * each of some 200,000 pointers, which took a tenth of a small edit's time.
   */
  fixAddress(): void {
    if (this.#view.getUint16(16, true) !== ET_DYN) return;
    const addresses = this.#addressFields();
    this.#applyRelativeRelocations();
    for (const at of addresses) this.#add(at, FIXED_ADDRESS);
    this.#view.setUint16(16, ET_EXEC, true);
  }

  /** These come first in their table, and each says "store the program's address plus N here". */
  #applyRelativeRelocations(): void {
    const count = this.#valueOf(DT.RELACOUNT);
    const offsetOf = this.#offsetFinder();
    for (const at of this.#table(DT.RELA, count, SIZE.relocation)) {
      this.#write(offsetOf(this.#read(at)), FIXED_ADDRESS + this.#read(at + 16));
    }
    this.#add(this.#placeOf(DT.RELA), count * SIZE.relocation);
    this.#add(this.#placeOf(DT.RELASZ), -count * SIZE.relocation);
    this.#write(this.#placeOf(DT.RELACOUNT), 0);
  }

  /** The offset of every field in which the kernel or the loader will still find an address. */
  #addressFields(): number[] {
    const entry = 24;
    const segments = this.#segments().flatMap(({ header }) => [header + 16, header + 24]);
    const settings = this.#settings()
      .filter((at) => Object.values(ADDRESS_TAGS).includes(this.#read(at)))
      .map((at) => at + 8);
    const relocations = (start: number, size: number) =>
      this.#table(start, this.#valueOf(size) / SIZE.relocation, SIZE.relocation);
    return [
      entry,
      ...segments,
      ...settings,
      ...relocations(DT.RELA, DT.RELASZ).slice(this.#valueOf(DT.RELACOUNT)),
      ...relocations(DT.JMPREL, DT.PLTRELSZ),
      ...this.#symbolsWithAddresses().map((at) => at + 8),
    ];
  }

  #symbolsWithAddresses(): number[] {
    // The hash table's second word is the only record of how many symbols there are.
    const count = this.#view.getUint32(this.#table(DT.HASH, 2, 4)[1], true);
    return this.#table(DT.SYMTAB, count, SIZE.symbol).filter((at) => {
      const [type, section] = [this.bytes[at + 4] & 0xf, this.#view.getUint16(at + 6, true)];
      return type !== STT_TLS && section !== SHN_UNDEF && section !== SHN_ABS;
    });
  }

  #segments(): Segment[] {
    return offsets(this.#read(32), this.#view.getUint16(56, true), SIZE.segment).map((header) => ({
      header,
      type: this.#view.getUint32(header, true),
      offset: this.#read(header + 8),
      address: this.#read(header + 16),
      size: this.#read(header + 32),
    }));
  }

  /** Makes a function from an address in memory to the offset in the file that is loaded there. */
  #offsetFinder(): (address: number) => number {
    const loaded = this.#segments().filter(({ type }) => type === PT_LOAD);
    return (wanted) => {
      const home = loaded.find(({ address, size }) => address <= wanted && wanted < address + size);
      if (!home) throw new Error(`the runtime has nothing at address ${wanted}`);
      return wanted - home.address + home.offset;
    };
  }

  /** The offsets of the dynamic section's entries, each of which is a tag and a value. */
  #settings(): number[] {
    const { offset, size } = this.#segments().find(({ type }) => type === PT_DYNAMIC)!;
    return offsets(offset, size / SIZE.setting, SIZE.setting);
  }

  #placeOf(tag: number): number {
    const setting = this.#settings().find((at) => this.#read(at) === tag);
    if (setting === undefined) throw new Error(`the runtime's dynamic section lacks tag ${tag}`);
    return setting + 8;
  }

  #valueOf(tag: number): number {
    return this.#read(this.#placeOf(tag));
  }

  /** The offsets of the entries in the table that `tag` points to. */
  #table(tag: number, count: number, size: number): number[] {
    return offsets(this.#offsetFinder()(this.#valueOf(tag)), count, size);
  }

  #read(at: number): number {
    return Number(this.#view.getBigInt64(at, true));
  }

  #write(at: number, value: number): void {
    this.#view.setBigInt64(at, BigInt(value), true);
  }

  #add(at: number, amount: number): void {
    this.#write(at, this.#read(at) + amount);
  }
}

function offsets(start: number, count: number, step: number): number[] {
  return Array.from({ length: count }, (_, index) => start + index * step);
}
