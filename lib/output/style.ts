/** Select Graphic Rendition parameters. The 256-colour ones read on dark and on light screens. */
export const STYLE = {
  bold: "1",
  dim: "2",
  red: "31",
  green: "32",
  cyan: "36",
  removedLine: "48;5;52;38;5;253",
  addedLine: "48;5;22;38;5;253",
  removedWord: "48;5;124;38;5;231",
  addedWord: "48;5;28;38;5;231",
  comment: "38;5;246",
  string: "38;5;179",
  constant: "38;5;75",
  type: "38;5;80",
  keyword: "38;5;177",
};

export interface Piece {
  text: string;
  style?: string;
}

export function paint({ text, style }: Piece): string {
  return style && text ? `\x1b[${style}m${text}\x1b[0m` : text;
}
