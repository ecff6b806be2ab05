import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { commandIn } from './command.ts';
import { markdownSoup } from './testing.ts';

describe('a command in a comment', () => {
  it.each([
    ['/amelia', { kind: 'start', instructions: null }],
    ['/amelia start keep the API as it is', { kind: 'start', instructions: 'keep the API as it is' }],
    ['/amelia approve', { kind: 'approve' }],
    ['\ufeff  /Amelia APPROVE!  \r\n', { kind: 'approve' }],
    ['/amelia\u00a0approve 👍🏽', { kind: 'approve' }],
    ['Reads well.\n/amelia approve\n--\nAda', { kind: 'approve' }],
    ['> /amelia cancel\n\n/amelia approve', { kind: 'approve' }],
    [
      '/amelia reject: too wide\r\nLeave the CLI out.',
      { kind: 'reject', reason: 'too wide\nLeave the CLI out.' },
    ],
    ['/amelia answer\n```\nport = 80\n```', { kind: 'answer', text: '```\nport = 80\n```' }],
    ['/amelia cancel\n/amelia approve', { kind: 'cancel' }],
    ['/amelia approve :+1:', { kind: 'approve' }],
    ['/amelia approve ❤️ ✔️ :white\\_check\\_mark: (y) :)', { kind: 'approve' }],
    ['/amelia approve\n\nIf you need anything, ping me.', { kind: 'approve' }],
    ['- read it\n- liked it\n/amelia approve', { kind: 'approve' }],
    ['| a |\n| - |\n| b |\n/amelia approve', { kind: 'approve' }],
    ['**/amelia approve**', { kind: 'approve' }],
    ['Fine.\n_/amelia_ approve', { kind: 'approve' }],
    ['/amelia **approve**', { kind: 'approve' }],
    ['**/amelia reject** too **wide**', { kind: 'reject', reason: 'too **wide**' }],
    ['/amelia\ncancel', { kind: 'cancel' }],
    ['/amelia\\\ncancel', { kind: 'cancel' }],
    ['/amelia\nKeep the API', { kind: 'start', instructions: 'Keep the API' }],
    ['/amelia start\nallow empty names', { kind: 'start', instructions: 'allow empty names' }],
    ['/amelia allow', { kind: 'allow' }],
    ['/amelia resume', { kind: 'resume' }],
  ])('is read from %j', (comment, command) => {
    expect(commandIn(comment)).toEqual(command);
  });

  it.each([
    ['a quotation', '> /amelia approve'],
    ['the unmarked next line of a quotation', '> Write this:\n/amelia approve'],
    ['a fenced block', '```\n/amelia approve\n```'],
    ['a block that is never closed', '~~~sh\n/amelia approve'],
    ['an indented block', 'Like so:\n\n    /amelia approve'],
    ['code within a line', '`/amelia approve`'],
    ['code over two lines', '`write\n/amelia approve`'],
    ['a list', '- then\n  /amelia approve'],
    ["a list's item", '* /amelia approve'],
    ['a quotation in a list', '- > Write this:\n/amelia approve'],
    ['a list in a quotation', '> - Write this:\n/amelia approve'],
    ['a bold quotation', '> **/amelia approve**'],
    ['bold code', '**`/amelia approve`**'],
    ['a glob', '**/amelia'],
    ['struck text', '~~no\n/amelia approve\nafter all~~'],
    ['an HTML comment', '<!--\n\n/amelia approve\n\n-->'],
    ['an HTML quotation', '<blockquote>\n\n/amelia approve\n\n</blockquote>'],
    ['the mail that is answered', 'Not yet.\n\n-----Original Message-----\n/amelia approve'],
    ['the middle of a sentence', 'Should I write /amelia approve now?'],
    ['a path', '/amelia/approve'],
    ['a longer name', '/amelia-bot approve'],
  ])('is none in %s', (_, comment) => {
    expect(commandIn(comment)).toBeNull();
  });

  it.each([
    ['/amelia approve if the tests pass', 'no condition'],
    ['/amelia approve\nbut only the first task', 'no condition'],
    ['/amelia approve\nif the tests pass', 'no condition'],
    ['/amelia approve\n\nBut only the first task.', 'no condition'],
    ['**/amelia approve** if the tests pass', 'no condition'],
    ['/amelia approve :+1: once CI is green', 'no condition'],
    ['/amelia approve 👎', 'no condition'],
    ['/amelia approve :-1:', 'no condition'],
    ['/amelia\napprove if the tests pass', 'same line'],
    ['/amelia approve?', 'comes `start`'],
    ['/amelia aprove @everyone', 'comes `start`'],
    ['/amelia reject', 'reject REASON'],
    ['/amelia answer  ', 'answer TEXT'],
  ])('is not guessed from %j, and the reply is no command either', (comment, hint) => {
    const command = commandIn(comment);
    expect(command).toEqual({ kind: 'unknown', problem: expect.stringContaining(hint) });
    expect(commandIn((command as { problem: string }).problem)).toBeNull();
  });

  it('is taken only from the first line of a text that is too intricate to parse', () => {
    const thicket = '*a **b '.repeat(9_000);
    expect(commandIn(`/amelia cancel\n${thicket}`)).toEqual({ kind: 'cancel' });
    expect(commandIn(`${thicket}\n\n/amelia approve`)).toBeNull();
  });
});

describe('a comment of any markup', () => {
  it.each([
    ['quoted', (text) => text.replace(/^/gm, '> ')],
    ['fenced', (text) => `~~~~~~~~~~~~~~~~~~~~\n${text}\n~~~~~~~~~~~~~~~~~~~~`],
  ])('holds no command once it is %s', async (_, enclose) => {
    const property = fc.property(markdownSoup, (soup) => {
      expect(commandIn(enclose(`${soup}\n\n/amelia approve`))).toBeNull();
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it('gives the command that it begins with, whatever its line ends', async () => {
    const property = fc.property(markdownSoup, fc.constantFrom('\n', '\r\n'), (soup, lineEnd) => {
      const reason = `Too wide.\n\n${soup}`;
      expect(commandIn(`/amelia reject ${reason}`.replaceAll('\n', lineEnd))).toEqual({
        kind: 'reject',
        reason: reason.trim(),
      });
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });
});
