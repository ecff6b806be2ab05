import CostsIcon from '@mui/icons-material/PaidOutlined';
import { lazy } from 'react';
import type { ConsoleResource } from '../app/resource.ts';
import { costActions } from './api.ts';

export const costs: ConsoleResource<typeof costActions> = {
  name: 'costs',
  menu: { label: 'Costs', icon: CostsIcon, group: 'work' },
  access: { list: 'viewer', edit: 'admin' },
  routes: { '/costs': lazy(() => import('./CostsPage.tsx')) },
  actions: costActions,
};
