import AgentIcon from '@mui/icons-material/SmartToyOutlined';
import { lazy } from 'react';
import type { ConsoleResource } from '../app/resource.ts';
import { longRunActions } from './api.ts';

export const longRuns: ConsoleResource<typeof longRunActions> = {
  name: 'agent-runs',
  menu: { label: 'Runs and chats', icon: AgentIcon, group: 'work' },
  forVisitors: true,
  access: { list: 'viewer', show: 'viewer', create: 'approver' },
  pages: {
    list: lazy(() => import('./LongRunList.tsx')),
    create: lazy(() => import('./NewLongRunPage.tsx')),
    show: lazy(() => import('./LongRunPage.tsx')),
  },
  actions: longRunActions,
};
