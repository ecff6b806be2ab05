import { lazy } from 'react';
import type { ConsoleResource } from '../app/resource.ts';
import { planActions } from './api.ts';

export const plans: ConsoleResource<typeof planActions> = {
  name: 'plans',
  access: {},
  routes: { '/workflows/:id/plan': lazy(() => import('./PlanPage.tsx')) },
  actions: planActions,
};
