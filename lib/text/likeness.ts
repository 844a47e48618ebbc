/** Longer lines are compared by their start. */
const MAX_COMPARED = 200;

/** Rates lines from 0 to 1, by the pairs of adjacent characters that they share with `text`. */
export function likenessTo(text: string): (line: string) => number {
  const shorten = (line: string) => line.trim().slice(0, MAX_COMPARED);
  const pairAt = (line: string, i: number) =>
    (line.charCodeAt(i) * 67 + line.charCodeAt(i + 1)) & 4095;
  const model = shorten(text);
  const pairs = new Uint8Array(4096);
  for (let i = 0; i < model.length - 1; i++) pairs[pairAt(model, i)] = 1;
  return (whole) => {
    const line = shorten(whole);
    let shared = 0;
    for (let i = 0; i < line.length - 1; i++) shared += pairs[pairAt(line, i)];
    return shared && 2 * Math.min(shared, model.length - 1) / (model.length + line.length - 2);
  };
}
