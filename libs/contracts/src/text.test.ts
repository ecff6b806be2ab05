import { expect, it } from 'vitest';
import { oneLine, shellWord } from './text.ts';

it('puts text on one line, whatever breaks it', () => {
  expect(oneLine(' a\r\n\tb\u0085c\u2028d\0\u001b é 👩‍💻\n')).toBe('a b c d é 👩‍💻');
});

it.each([
  ['', "''"],
  ['a "$HOME" `id` *', '\'a "$HOME" `id` *\''],
  ["it's", "'it'\\''s'"],
])('quotes %j for a shell', (text, word) => expect(shellWord(text)).toBe(word));
