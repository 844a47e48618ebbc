import { GUIDE } from "../../engine/guide.ts";
import { RequestError } from "../../fs/request_error.ts";
import { Document, endsLine } from "../../text/document.ts";

export const AGENTS_FILE = "AGENTS.md";

const BEGIN = "<!-- hpatch guide: begin -->";
const END = "<!-- hpatch guide: end -->";

/** The text with the guide between two marks, by which a later run finds and renews it. */
export function withGuide(text: string): string {
  const newline = new Document(text).endingAt(0);
  const block = `${BEGIN}\n\n${GUIDE}\n${END}`.replaceAll("\n", newline);
  const marks = Array.from(text.matchAll(new RegExp(`^(?:${BEGIN}|${END})`, "gm")));
  if (marks.length === 0) {
    const ended = text && !endsLine(text) ? text + newline : text;
    const gap = ended === "" || ended.endsWith(newline + newline) ? "" : newline;
    return ended + gap + block + newline;
  }
  if (marks.join() !== [BEGIN, END].join()) {
    throw new RequestError(`${AGENTS_FILE} must have one ${BEGIN} and then one ${END}, or neither`);
  }
  return text.slice(0, marks[0].index) + block + text.slice(marks[1].index + END.length);
}
