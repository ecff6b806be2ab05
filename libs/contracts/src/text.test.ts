import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { oneLine, shellWord } from './text.ts';

it('puts text on one line, whatever breaks it', () => {
  expect(oneLine(' a\r\n\tb\u0085c\u2028d\0\u001b é 👩‍💻\n')).toBe('a b c d é 👩‍💻');
});

it('gives a shell each text as one word, unchanged', () => {
  const texts = ['', 'a b', "it's", '"$HOME" `id` $(id) \\ * ~', 'a\nb'];
  const printed = execFileSync('sh', ['-c', `printf '%s|' ${texts.map(shellWord).join(' ')}`]);
  expect(String(printed)).toBe(`${texts.join('|')}|`);
});
