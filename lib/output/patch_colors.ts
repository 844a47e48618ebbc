import { Canvas } from "./canvas.ts";
import { STYLE } from "./style.ts";

const LINE_STYLES: [RegExp, string][] = [
  [/^(\*\*\* |diff --git |--- ("?a\/|\/dev\/null)|\+\+\+ ("?b\/|\/dev\/null))/, STYLE.bold],
  [/^@@/, STYLE.cyan],
  [/^\+/, STYLE.green],
  [/^-/, STYLE.red],
];

/** A translated patch, in either format, for a terminal. */
export function colorPatch(patch: string, color: boolean): string {
  const canvas = new Canvas(Infinity, color);
  for (const text of patch.split("\n").slice(0, -1)) {
    canvas.line([{ text, style: LINE_STYLES.find(([pattern]) => pattern.test(text))?.[1] }]);
  }
  return canvas.text;
}
