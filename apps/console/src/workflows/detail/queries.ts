import type {
  ChangeList,
  ChangesQuery,
  JobSummary,
  ReviewRound,
  WorkflowDetail,
  WorkflowEvent,
} from '@amelia/contracts';
import {
  type QueryKey,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { useApi } from '../../api/use-api.ts';
import { changesState, useLive } from '../../live/hooks.ts';
import { refresh } from '../../live/refresh.ts';
import type { Command } from '../api.ts';

const STEP_PAUSE_MS = 3_000;

/** Everything that is read of one workflow has a key that starts so. */
export function workflowKey(id: string): QueryKey {
  return ['workflows', id];
}

/** Reads it all again at once when the workflow moves on. Steps change little, so for them it waits a moment. */
export function useFreshWorkflow(id: string): void {
  const client = useQueryClient();
  const timer = useRef<number>(undefined);
  const mayHaveWritten = useRef(false);
  useEffect(() => () => clearTimeout(timer.current), []);
  const readAfterSteps = (): void => {
    const parts = ['detail', 'milestones', 'agents', 'steps', ...(mayHaveWritten.current ? ['changes'] : [])];
    timer.current = undefined;
    mayHaveWritten.current = false;
    for (const part of parts) refresh(client, { queryKey: [...workflowKey(id), part] });
  };
  useLive({
    event(event) {
      if (event.workflow_id !== id) return;
      if (changesState(event)) return refresh(client, { queryKey: workflowKey(id) });
      // A diff is dear, and only two roles change it. Their steps may come between those of another task's Reviewer.
      mayHaveWritten.current ||= event.agent === 'developer' || event.agent === 'agent';
      timer.current ??= window.setTimeout(readAfterSteps, STEP_PAUSE_MS);
    },
  });
}

export function useWorkflow(id: string): UseQueryResult<WorkflowDetail> {
  const api = useApi();
  return useQuery({ queryKey: [...workflowKey(id), 'detail'], queryFn: () => api.workflowDetail(id) });
}

/** Those of agents. A delivery has no transcript. */
export function useJobs(id: string): UseQueryResult<JobSummary[]> {
  const api = useApi();
  return useQuery({
    queryKey: [...workflowKey(id), 'jobs'],
    queryFn: async () => (await api.workflowJobs(id)).filter(({ role }) => role !== 'delivery'),
    // The transcript opens the latest job, which an old list would get wrong.
    gcTime: 0,
  });
}

export function useMilestones(id: string): UseQueryResult<WorkflowEvent[]> {
  const api = useApi();
  const client = useQueryClient();
  const queryKey = [...workflowKey(id), 'milestones'];
  return useQuery({
    queryKey,
    async queryFn() {
      const known = client.getQueryData<WorkflowEvent[]>(queryKey) ?? [];
      return [...known, ...(await api.workflowMilestones(id, known.at(-1)?.id))];
    },
  });
}

export function useReviews(id: string): UseQueryResult<ReviewRound[]> {
  const api = useApi();
  return useQuery({ queryKey: [...workflowKey(id), 'reviews'], queryFn: () => api.workflowReviews(id) });
}

export function useChanges(id: string, query: ChangesQuery): UseQueryResult<ChangeList> {
  const api = useApi();
  return useQuery({
    queryKey: [...workflowKey(id), 'changes', query],
    queryFn: () => api.workflowChanges(id, query),
    // A diff can have megabytes.
    gcTime: 30_000,
  });
}

export function useCommand(id: string): UseMutationResult<unknown, Error, Command> {
  const api = useApi();
  const client = useQueryClient();
  return useMutation({
    mutationFn: (command: Command) => api.commandWorkflow(id, command),
    onSettled: () => refresh(client, { queryKey: workflowKey(id) }),
  });
}
