import WorkflowsIcon from '@mui/icons-material/AccountTreeOutlined';
import { lazy } from 'react';
import type { ConsoleResource } from '../app/resource.ts';
import { workflowActions } from './api.ts';
import { workflowRecords } from './records.ts';

export const workflows: ConsoleResource<typeof workflowActions> = {
  name: 'workflows',
  menu: { label: 'Workflows', icon: WorkflowsIcon, group: 'work' },
  forVisitors: true,
  access: { list: 'viewer', show: 'viewer', create: 'member' },
  pages: {
    list: lazy(() => import('./list/WorkflowList.tsx')),
    create: lazy(() => import('./start/StartPage.tsx')),
    show: lazy(() => import('./detail/WorkflowPage.tsx')),
  },
  records: workflowRecords,
  actions: workflowActions,
};
