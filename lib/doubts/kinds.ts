import type { NoteKind } from "../answer/note.ts";

/** How much doubt a caller will put up with. By default a doubt is only a note. */
export interface Caution {
  /** Refuse, instead of noting, an edit that had to be relocated, corrected or guessed at. */
  strict?: boolean;
  /**
   * The settings for a model that reads no notes: syntax checks for patches too, pages of 30,000
   * bytes, and a refusal for every doubt about the place or the text.
   */
  agent?: boolean;
  /** Format and check source files. On by default for scripts, off for patches. */
  checkSyntax?: boolean;
}

type Flag = "strict" | "agent";

const BOTH: Flag[] = ["strict", "agent"];

const REFUSED_BY: Partial<Record<NoteKind, Flag[]>> = {
  "row-relocated": BOTH,
  "anchor-ignored": BOTH,
  "further-matches": BOTH,
  "block-swallowed": BOTH,
  "line-repeated": BOTH,
  "line-joined": BOTH,
  "brackets-unbalanced": BOTH,
  "newline-escaped": BOTH,
  "conflict-markers": BOTH,
  "syntax-broken": BOTH,
  "hunk-ambiguous": BOTH,
  "hunk-repeated": BOTH,
  "indentation-corrected": ["strict"],
  "hunk-loose": ["strict"],
  "hunk-recovered": ["strict"],
  "match-outside-block": ["agent"],
};

/** The flag, as it is typed, that makes a refusal of a note of this kind. */
export function refusingFlag(kind: NoteKind, caution: Caution): `--${Flag}` | undefined {
  const flag = REFUSED_BY[kind]?.find((flag) => caution[flag]);
  return flag && `--${flag}`;
}
