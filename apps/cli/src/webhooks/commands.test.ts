import { Command } from 'commander';
import { expect, it } from 'vitest';
import { addWebhookCommands } from './commands.ts';

it.each([
  ['--limit', '0', 'is invalid. Too small'],
  ['--workflow', '7', 'is invalid. Invalid GUID.'],
  ['--cursor', 'last', 'is invalid. Please give the id of a delivery.'],
])('takes %s %s for wrong usage, in a whole sentence', (flag, value, message) => {
  const program = new Command().exitOverride().configureOutput({ writeErr() {} });
  addWebhookCommands(program);
  const list = program.commands[0].commands.find((command) => command.name() === 'list');
  expect(() => list.parseOptions([flag, value])).toThrow(message);
});
