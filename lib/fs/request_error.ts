import { asSystemError } from "./file_system.ts";
import { NotText } from "./text_file.ts";

/** A request that cannot be met, and that changed nothing. The message is for the user. */
export class RequestError extends Error {}

export class NoRoot extends RequestError {
  constructor(readonly root: string, readonly reason: string) {
    super(`cannot work in ${root}: ${reason}`);
  }
}

/** The edit could be made, but the format that was asked for cannot say it. */
export class Untranslatable extends RequestError {}

/** Runs `action`, and words what the filesystem has against it as a failure of `subject`. */
export function concerning<T>(subject: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof RequestError) throw error;
    if (error instanceof NotText) throw new RequestError(`${subject} ${error.message}`);
    throw new RequestError(`${subject}: ${asSystemError(error).message}`);
  }
}
