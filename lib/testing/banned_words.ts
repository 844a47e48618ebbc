/** Jargon and guesswork, which patch feedback must never contain. */
export const BANNED_WORDS =
  /committed prefix|exact|\bdead|dominated|no-op|preflight|installed|matcher diagnostics|^instructions:|\b(may|might|possibly|probably|likely|omitted)\b/im;
