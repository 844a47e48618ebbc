import { ParserCrash } from "../../languages/syntax_fault.ts";
import { refuse } from "../fault.ts";

/** Refuses the command if the parser that it depends on reaches no verdict. */
export async function unlessUnparsed<T>(parsing: Promise<T>, consequence: string): Promise<T> {
  try {
    return await parsing;
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    refuse("other", `${error.message}, so ${consequence}`);
  }
}
