import type { Circumstances, Dossier } from '../evidence/gather.ts';

/** Counts one more of `things` as examined. `problem` is what is wrong with it, if anything. */
export type Examine = (things: string, problem: string | false | null) => void;

/** Holds one workflow to one promise. */
export type Check = (workflow: Dossier, examine: Examine, run: Circumstances) => void;
