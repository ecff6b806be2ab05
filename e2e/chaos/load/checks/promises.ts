import type { Circumstances, Dossier } from '../evidence/gather.ts';
import { checkoutUntouched, closedNetwork, noEventMissed, noSecret } from './borders.ts';
import type { Check } from './check.ts';
import { approvalIsAnEdge, cancelStops, onlyTruth, testedAndReviewed } from './state.ts';
import { everyTokenCounted, filesAgree, noStepTwice, verbatimRecord } from './steps.ts';

export interface Pledge {
  number: number;
  title: string;
  check: Check;
}

/** As docs/architecture.md numbers them. */
export const PROMISES: Pledge[] = [
  { number: 1, title: 'PostgreSQL is the only truth', check: onlyTruth },
  { number: 2, title: 'Approval is an edge of the state machine', check: approvalIsAnEdge },
  { number: 3, title: 'No step is bought twice', check: noStepTwice },
  { number: 4, title: 'Transcript and files agree', check: filesAgree },
  { number: 5, title: 'The sandbox holds no secret', check: noSecret },
  { number: 6, title: 'The network is closed', check: closedNetwork },
  { number: 7, title: 'Every token is in the ledger', check: everyTokenCounted },
  { number: 8, title: 'The record is verbatim', check: verbatimRecord },
  { number: 9, title: 'Completed means tested and reviewed', check: testedAndReviewed },
  { number: 10, title: 'Your checkout is yours', check: checkoutUntouched },
  { number: 11, title: 'Cancel stops', check: cancelStops },
  { number: 12, title: 'No event is missed', check: noEventMissed },
];

export interface Findings {
  /** One word for each thing that was looked at. */
  examined: string[];
  faults: string[];
}

export function findingsOn({ check }: Pledge, workflows: Dossier[], run: Circumstances): Findings {
  const findings: Findings = { examined: [], faults: [] };
  for (const workflow of workflows) {
    const examine = (things: string, problem: string | false | null): void => {
      findings.examined.push(things);
      if (problem) findings.faults.push(`${workflow.story.issue}, ${things}: ${problem}`);
    };
    check(workflow, examine, run);
  }
  return findings;
}
