import {
  type ActionDone,
  actionDoneSchema,
  type EditPlan,
  type Plan,
  planSchema,
  type PlanVersion,
  planVersionsSchema,
  type WorkflowDetail,
  workflowDetailSchema,
} from '@amelia/contracts';
import { http, path } from '../api/http.ts';

export interface PlanReview {
  workflow: WorkflowDetail;
  versions: PlanVersion[];
}

/** Each decision names the version that was read, and the server refuses it for any other. */
export const planActions = {
  planReview: async (id: string): Promise<PlanReview> => {
    const [workflow, { versions }] = await Promise.all([
      http.get(path`/workflows/${id}`, workflowDetailSchema),
      http.get(path`/workflows/${id}/plans`, planVersionsSchema),
    ]);
    return { workflow, versions };
  },
  approvePlan: (id: string, plan_version: number): Promise<ActionDone> =>
    http.post(path`/workflows/${id}/approve`, actionDoneSchema, { plan_version }),
  rejectPlan: (id: string, plan_version: number, feedback: string): Promise<ActionDone> =>
    http.post(path`/workflows/${id}/reject`, actionDoneSchema, { plan_version, feedback }),
  editPlan: (id: string, edit: EditPlan): Promise<Plan> =>
    http.post(path`/workflows/${id}/plans`, planSchema, edit),
};
