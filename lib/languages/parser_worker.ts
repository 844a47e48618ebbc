import { serve } from "../deadline/serve.ts";
import { JOBS } from "./jobs.ts";

serve(JOBS);
