import { serve } from "../lib/deadline/serve.ts";

const JOBS = {
  matches: (pattern: string, text: string) => () => new RegExp(pattern).test(text),
};

export type TestJobs = typeof JOBS;

serve(JOBS);
