// Runs `RegExp` on a thread that the deadline can end.
import { serve } from "../../deadline/serve.ts";
import { backtracking, type Question, QUESTIONS } from "./engine.ts";

export const JOBS = {
  ask(question: Question, source: string, flags: string, texts: readonly string[], limit: number) {
    return () => QUESTIONS[question](backtracking(new RegExp(source, flags)), texts, limit);
  },
};

serve(JOBS);
