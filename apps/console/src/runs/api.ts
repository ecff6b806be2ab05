import {
  type CreateRun,
  type RunCreated,
  runCreatedSchema,
  type RunDetail,
  runDetailSchema,
  type RunKind,
  runListSchema,
  type RunSummary,
  type WorkflowCreated,
  workflowCreatedSchema,
} from '@amelia/contracts';
import { http, path } from '../api/http.ts';
import type { LogPage, LogQuery } from '../ui/Log.tsx';

export const runActions = {
  runsOfKinds: async (kinds: readonly RunKind[], query: LogQuery): Promise<LogPage<RunSummary>> => {
    const { runs, cursor } = await http.get('/runs', runListSchema, { kind: kinds.join(), ...query });
    return { records: runs, cursor };
  },
  runDetail: (id: string): Promise<RunDetail> => http.get(path`/runs/${id}`, runDetailSchema),
  createRun: (request: CreateRun): Promise<RunCreated> => http.post('/runs', runCreatedSchema, request),
  handOver: (id: string, start: boolean): Promise<WorkflowCreated> =>
    http.post(path`/runs/${id}/hand-over`, workflowCreatedSchema, { start }),
};
