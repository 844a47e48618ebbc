/** Reads an asset from this folder. The build keeps the same layout beside the bundle. */
export function loadAsset(name: string): Uint8Array<ArrayBuffer> {
  return Deno.readFileSync(new URL(name, import.meta.url));
}
