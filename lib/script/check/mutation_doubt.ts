import type { Doubt } from "../../doubts/kinds.ts";
import type { Mutation } from "../files/edit_set.ts";

/** A doubt about what one command does to one file. */
export interface MutationDoubt extends Omit<Doubt, "line"> {
  mutation: Mutation;
  /** The baseline lines to show, from 0. By default it is the first of the target. */
  lines?: number[];
}
