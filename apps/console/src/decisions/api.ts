import {
  type ActionDone,
  actionDoneSchema,
  type AnyRunDetail,
  type ChangedFile,
  changeListSchema,
  type RunDetail,
  runDetailSchema,
  type WorkflowDetail,
  workflowDetailSchema,
} from '@amelia/contracts';
import { http, path } from '../api/http.ts';

export interface HeldChange<Run extends AnyRunDetail> {
  workflow: Run;
  files: ChangedFile[];
}

const detailOf = (id: string): Promise<WorkflowDetail> =>
  http.get(path`/workflows/${id}`, workflowDetailSchema);

/** The tree is read first: files that are newer than it can only go with a decision that is refused. */
async function withFiles<Run extends AnyRunDetail>(workflow: Run): Promise<HeldChange<Run>> {
  if (!workflow.protected_change) return { workflow, files: [] };
  return { workflow, ...(await http.get(path`/workflows/${workflow.id}/changes`, changeListSchema)) };
}

/** Each decision names the question or the tree that was read, and the server refuses it for any other. */
export const decisionActions = {
  questionsOf: async (id: string): Promise<{ workflow: WorkflowDetail }> => ({
    workflow: await detailOf(id),
  }),
  answerQuestion: (id: string, question: number, answer: string): Promise<ActionDone> =>
    http.post(path`/workflows/${id}/answer`, actionDoneSchema, { question, answer }),

  heldChange: (id: string): Promise<HeldChange<WorkflowDetail>> => detailOf(id).then(withFiles),
  heldChangeOfRun: (id: string): Promise<HeldChange<RunDetail>> =>
    http.get(path`/runs/${id}`, runDetailSchema).then(withFiles),
  allowChange: (id: string, tree: string): Promise<ActionDone> =>
    http.post(path`/workflows/${id}/allow`, actionDoneSchema, { tree }),
  rejectChange: (id: string, tree: string, feedback: string): Promise<ActionDone> =>
    http.post(path`/workflows/${id}/reject`, actionDoneSchema, { tree, feedback }),
};
