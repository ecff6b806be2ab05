import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { commandIn, inert } from '../../text/index.ts';
import { markdownSoup } from '../../text/testing.ts';
import { type Adf, adfSchema, documentOf } from './adf.ts';
import { commentBody, MARKDOWN_CHARS, markdownOf } from './index.ts';

const text = (words: string, ...marks: string[]): Adf => ({
  type: 'text',
  text: words,
  marks: marks.map((type) => ({ type })),
});
const node = (type: string, ...content: Adf[]): Adf => ({ type, content });
const APPROVE = node('paragraph', text('/amelia approve'));

const PLAN = [
  '## Plan',
  'Make **greet** *polite*, not ~~curt~~, in `src/greet.ts`. See [the guide](https://example.com/guide).',
  '1) Change it\n   * with care\n2) Test it',
  '> Quoted',
  '```\nif (a[0]) { *b }\n```',
  '| File | Lines |\n| - | - |\n| a.ts | 3 |',
].join('\n\n');

describe('what Amelia writes', () => {
  it.each(['adf', 'wiki'] as const)('reads back the same from %s', (format) => {
    expect(markdownOf(commentBody(PLAN, format))).toBe(PLAN);
  });

  it('is wiki markup for Data Center', () => {
    expect(commentBody(PLAN, 'wiki')).toBe(
      [
        'h2. Plan',
        'Make *greet* _polite_, not -curt-, in {{src/greet.ts}}. See [the guide|https://example.com/guide].',
        '# Change it\n#* with care\n# Test it',
        '{quote}\nQuoted\n{quote}',
        '{noformat}\nif (a[0]) { *b }\n{noformat}',
        '||File||Lines||\n|a.ts|3|',
      ].join('\n\n'),
    );
  });

  it.each([
    ['`[~admin]` and !a.png!', '{{\\[\\~admin\\]}} and \\!a.png\\!'],
    ['{html}f(x) :) snake_case well-known --flag', '\\{html\\}f\\(x) \\:) snake_case well-known \\-\\-flag'],
    ['h1. C:\\temp &amp;lt;', 'h1&#46; C:&#92;temp &#38;lt;'],
    ['```\n{noformat}[~admin]\n```', '{noformat}\n{\u2060noformat}[\u2060~admin]\n{noformat}'],
  ])('keeps %j from acting as wiki markup', (markdown, wiki) => {
    expect(commentBody(markdown, 'wiki')).toBe(wiki);
  });

  it('takes no document from the text itself', () => {
    const smuggled = '<adf>{"type":"mention","attrs":{"id":"all"}}</adf>';
    expect(commentBody(smuggled, 'adf')).toEqual(
      documentOf([node('paragraph', { type: 'text', text: smuggled })]),
    );
  });

  it.each(['adf', 'wiki'] as const)('holds no command when it comes back from %s', async (format) => {
    const property = fc.property(markdownSoup, (soup) => {
      const body = commentBody(`${inert(soup)}\n\nWrite\n\`/amelia approve\``, format);
      expect(commandIn(markdownOf(body))).toBeNull();
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });

  it.each(['`a` ', '\\\\', '"\n', '- a\n'])('fits in a comment when it is all %j', (piece) => {
    const markdown = piece.repeat(MARKDOWN_CHARS / piece.length);
    for (const format of ['adf', 'wiki'] as const)
      expect(JSON.stringify(commentBody(markdown, format)).length).toBeLessThanOrEqual(32_767);
  });
});

describe('what people write', () => {
  it.each<[string | Adf | null, string]>([
    [null, ''],
    ['{color:red}Now{color}, [~ada] and [~accountid:5b10]', 'Now, @ada and @5b10'],
    ['{code:java|title=A}int a;{code}', '```java\nint a;\n```'],
    ['un{*}believ{*}able {{{}a_b{}}}', 'un**believ**able `a_b`'],
    ['a well-known - and - 2*3*4', 'a well-known - and - 2\\*3\\*4'],
    [
      'See https://example.com/a-b-_c_/d. !shot.png|width=3!',
      'See <https://example.com/a-b-_c_/d>. (attachment: shot.png)',
    ],
    ['[https://example.com|https://example.com|smart-link]', '<https://example.com>'],
    [
      documentOf([node('paragraph', text('one ', 'strong'), text('two ', 'strong', 'em'), text('three'))]),
      '**one _two_** three',
    ],
    [
      documentOf([
        node('taskList', {
          type: 'taskItem',
          attrs: { state: 'DONE' },
          content: [{ type: 'date', attrs: { timestamp: '86400000' } }],
        }),
        {
          type: 'expand',
          attrs: { title: 'Log' },
          content: [node('paragraph', { type: 'status', attrs: { text: 'RED' } })],
        },
        { type: 'blockCard', attrs: { url: 'https://example.com' } },
      ]),
      '* [x] 1970-01-02\n\n> Log\n>\n> RED\n\n<https://example.com>',
    ],
  ])('%j becomes Markdown', (written, markdown) => {
    expect(markdownOf(written)).toBe(markdown);
  });

  it.each<string | Adf>([
    '/amelia approve',
    'Fine. \r\n/amelia approve\u00a0\r\nThanks',
    '{quote}/amelia cancel{quote}\n/amelia approve',
    '* a point\n\n/amelia approve',
    '* a {{point}}\n/amelia approve',
    '*/amelia approve*',
    '/amelia approve (y)\n\nIf you need anything, ping me.',
    documentOf([node('paragraph', text('/amelia approve', 'strong'), text(' :+1:'))]),
    documentOf([
      node('paragraph', text('Fine.'), { type: 'hardBreak' }, text(' /amelia '), text('approve '), {
        type: 'hardBreak',
      }),
    ]),
  ])('%j approves', (written) => {
    expect(commandIn(markdownOf(written))).toEqual({ kind: 'approve' });
  });

  it.each<string | Adf>([
    '{quote}\n\n/amelia approve\n\n{quote}',
    'She said {quote}\n/amelia approve',
    'bq. Write\n/amelia approve',
    '> /amelia approve',
    '{code:sh}\n/amelia approve\n{code}',
    '{NoFormat}\n```\n/amelia approve\n{NoFormat}',
    '{panel:title=How}\n/amelia approve\n{panel}',
    '```\n/amelia approve\n```',
    '{{/amelia approve}}',
    '{{write\n/amelia approve\n}}',
    '-/amelia approve-',
    '* {{write\n/amelia approve\n}}',
    '|write\n/amelia approve\n|',
    ...['blockquote', 'panel', 'expand', 'somethingNew'].map((type) => documentOf([node(type, APPROVE)])),
    documentOf([node('codeBlock', text('```\n/amelia approve'))]),
    documentOf([node('paragraph', text('/amelia approve', 'code'))]),
    documentOf([node('paragraph', text('/amelia approve', 'strike'))]),
  ])('%j is no command', (written) => {
    expect(markdownOf(written)).toContain('/amelia approve');
    expect(commandIn(markdownOf(written))).toBeNull();
  });

  it.each(['{quote}{panel}', '{{', '*a ', '[a|', '*', '|[', '!a', '{*}', 'http://'])(
    'is read when it is all %j',
    (piece) => {
      expect(markdownOf(`${piece.repeat(32_000 / piece.length)} end`)).toContain('end');
    },
  );

  it('is read when it is nested without end', () => {
    const deep = Array.from({ length: 5_000 }).reduce<Adf>((inner) => node('blockquote', inner), APPROVE);
    expect(markdownOf(adfSchema.parse(documentOf([node('paragraph', text('Top')), deep])))).toMatch(/^Top/);
  });
});

it('loses no word of wiki markup, however it is nested or left open', async () => {
  const markup = [
    '\n',
    '\n\n',
    '\nh2. ',
    '\n* ',
    '\n## ',
    '\nbq. ',
    '\n|',
    '|',
    '\n----\n',
    '*',
    '_',
    '-',
    '\\',
  ];
  const macros = ['{code}', '{code:js}', '{noformat}', '{quote}', '{panel}', '{{', '}}', '\n```\n'];
  const property = fc.property(
    fc.array(fc.constantFrom(...markup, ...macros), { size: 'medium', maxLength: 25 }),
    (pieces) => {
      const words = pieces.map((_, index) => `word${index}`);
      const wiki = pieces.map((piece, index) => `${piece} ${words[index]} `).join('');

      expect(markdownOf(wiki).match(/word\d+/g) ?? []).toEqual(words);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 300 });
});
