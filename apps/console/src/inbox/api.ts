import {
  type ActionDone,
  actionDoneSchema,
  type Inbox,
  type InboxQuery,
  inboxSchema,
  type NamedProfile,
  profileListSchema,
  workflowListSchema,
} from '@amelia/contracts';
import { http, path } from '../api/http.ts';

export interface Beginnings {
  hasWorkflows: boolean;
  activeProfile: NamedProfile | null;
}

export const inboxActions = {
  inbox: (query: InboxQuery): Promise<Inbox> => http.get('/inbox', inboxSchema, query),
  dismissFailure: (id: string): Promise<ActionDone> =>
    http.post(path`/workflows/${id}/dismiss`, actionDoneSchema),

  beginnings: async (): Promise<Beginnings> => {
    const [{ workflows }, { profiles }] = await Promise.all([
      http.get('/workflows', workflowListSchema, { limit: 1 }),
      http.get('/profiles', profileListSchema),
    ]);
    return {
      hasWorkflows: workflows.length > 0,
      activeProfile: profiles.find(({ active }) => active) ?? null,
    };
  },
};
