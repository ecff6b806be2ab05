import { expect, it } from 'vitest';
import { messageView } from './exchange-views.ts';

it.each([
  [undefined, { role: 'developer' }, 'Message 1, from tester, given to the developer'],
  ['task-3', { role: 'developer' }, 'Message 1, from tester to task-3, given to the developer'],
  ['task-3', null, 'Message 1, from tester to task-3, not delivered'],
])('says whom a message was sent to, and who got it (%#)', (to, delivered, heading) => {
  expect(messageView({ number: 1, by: 'tester', text: 'Use tabs', to, delivered })[0]).toContain(heading);
});
