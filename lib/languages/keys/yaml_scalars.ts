// Scalars that YAML 1.1 and 1.2 read alike, since a file does not say which of them will read it.

const WORD = /^(|~|null|true|false|yes|no|on|off|y|n|=|<<|[-+]?\.(inf|nan))$/i;
const NUMBER = /^[-+]?(0[xob][\da-f_]+|(\d[\d_]*(:[0-5]?\d)*(\.[\d_]*)?|\.[\d_]*)(e[-+]?\d+)?)$/i;
const DATE = /^\d{4}-\d\d?-\d\d?($|[Tt\s]+\d\d?:\d\d:)/;

/** What needs an escape: controls, what YAML 1.1 takes for a line end, and what is no character. */
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\p{Surrogate}]/u;
const NEVER_PLAIN = /^[\s,[\]{}#&*!|>'"%@`]|^[-?:](\s|$)|^(---|\.\.\.)|:(\s|$)|\s#|\s$/;
const NOT_PLAIN_IN_FLOW = /[,[\]{}?]|^:/;

/** Whether a plain scalar is something other than a string: `no`, `1.10`, `12:30`, `2024-01-01`. */
export function readsAsLiteral(text: string): boolean {
  return WORD.test(text) || NUMBER.test(text) || DATE.test(text);
}

/** YAML 1.1 takes `1e3` for a string, and needs `1.0e+3`. */
export function spell(literal: string): string {
  const [, whole, fraction = ".0", sign, power] = /^(-?\d+)(\.\d+)?e([-+]?)(\d+)$/i.exec(literal) ??
    [];
  return whole === undefined ? literal : `${whole}${fraction}e${sign || "+"}${power}`;
}

/** A string on one line: between `quote`s, or plain if that is empty, or else in double quotes. */
export function writeString(text: string, quote: string, isInFlow: boolean): string {
  if (quote !== '"' && !UNPRINTABLE.test(text)) {
    if (quote === "'") return `'${text.replaceAll("'", "''")}'`;
    const isMisread = readsAsLiteral(text) || NEVER_PLAIN.test(text) ||
      isInFlow && NOT_PLAIN_IN_FLOW.test(text);
    if (!isMisread) return text;
  }
  return JSON.stringify(text).replace(
    new RegExp(UNPRINTABLE, "gu"),
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The header and the lines of a `|` or `>` scalar, if it can hold the text without more marks. */
export function blockScalar(text: string, opener: string): string[] | undefined {
  const lines = text.replace(/\n$/, "").split("\n");
  const fits = /^\S/.test(text) && lines.at(-1) !== "" &&
    lines.every((line) => !UNPRINTABLE.test(line.replaceAll("\t", "")) && !/^\s+$/.test(line));
  const header = (lines.length > 1 ? "|" : opener) + (text.endsWith("\n") ? "" : "-");
  return fits ? [header, ...lines] : undefined;
}
