import ConsultIcon from '@mui/icons-material/LightbulbOutlined';
import { lazy } from 'react';
import type { ConsoleResource } from '../app/resource.ts';
import { runActions } from './api.ts';

export const runs: ConsoleResource<typeof runActions> = {
  name: 'runs',
  menu: { label: 'Consultations', icon: ConsultIcon, group: 'work' },
  forVisitors: true,
  access: { list: 'viewer', show: 'viewer', create: 'member' },
  pages: {
    list: lazy(() => import('./RunList.tsx')),
    create: lazy(() => import('./NewRunPage.tsx')),
    show: lazy(() => import('./RunPage.tsx')),
  },
  actions: runActions,
};
