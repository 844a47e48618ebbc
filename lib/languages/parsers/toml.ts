import { parse, TomlError } from "smol-toml";
import { Document } from "../../text/document.ts";
import { fatalFault, type SyntaxFault } from "../syntax_fault.ts";

export function tomlFaults(text: string): SyntaxFault[] {
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const offset = new Document(text).start(error.line - 1) + error.column - 1;
    const [message] = error.message.replace("Invalid TOML document: ", "").split("\n", 1);
    return [fatalFault(text, offset, message)];
  }
}
