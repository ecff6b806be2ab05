import { expect, it } from 'vitest';
import { commandToContinue } from './brainstorm-commands.ts';

it('advises a way back that still does with the design what was asked', () => {
  expect(commandToContinue('ID', {})).toBe('amelia brainstorm --continue ID');
  expect(commandToContinue('ID', { output: 'docs/my design.md', start: true })).toBe(
    "amelia brainstorm --continue ID --output 'docs/my design.md' --start",
  );
});
