import { lazy } from 'react';
import type { ConsoleResource } from '../app/resource.ts';
import { decisionActions } from './api.ts';

export const decisions: ConsoleResource<typeof decisionActions> = {
  name: 'decisions',
  access: {},
  routes: {
    '/workflows/:id/protected-change': lazy(() => import('./ProtectedChangePage.tsx')),
    '/workflows/:id/question': lazy(() => import('./QuestionPage.tsx')),
  },
  actions: decisionActions,
};
