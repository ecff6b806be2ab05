import InboxIcon from '@mui/icons-material/InboxOutlined';
import { lazy } from 'react';
import type { ConsoleResource } from '../app/resource.ts';
import { inboxActions } from './api.ts';
import { WaitingBadge } from './WaitingBadge.tsx';

export const inbox: ConsoleResource<typeof inboxActions> = {
  name: 'inbox',
  menu: { label: 'Inbox', icon: InboxIcon, group: 'work', badge: WaitingBadge },
  forVisitors: true,
  access: { list: 'viewer' },
  routes: { '/': lazy(() => import('./InboxPage.tsx')) },
  actions: inboxActions,
};
