import {
  type ActionDone,
  actionDoneSchema,
  type Artifact,
  artifactListSchema,
  type NextRun,
  type RunAgent,
  runAgentListSchema,
  type RunCreated,
  runCreatedSchema,
} from '@amelia/contracts';
import { apiUrl, http, path } from '../api/http.ts';

export const longRunActions = {
  agentsOf: async (id: string): Promise<RunAgent[]> =>
    (await http.get(path`/runs/${id}/agents`, runAgentListSchema)).agents,
  artifactsOf: async (id: string): Promise<Artifact[]> =>
    (await http.get(path`/runs/${id}/artifacts`, artifactListSchema)).artifacts,
  artifactUrl: (id: string, name: string): string => apiUrl(path`/runs/${id}/artifacts/${name}`),
  finishChat: (id: string): Promise<ActionDone> => http.post(path`/runs/${id}/finish`, actionDoneSchema),
  followUp: (id: string, request: NextRun): Promise<RunCreated> =>
    http.post(path`/runs/${id}/follow-up`, runCreatedSchema, request),
};
