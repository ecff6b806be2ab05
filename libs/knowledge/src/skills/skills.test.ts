import { mkdirSync, mkdtempSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { LIMITS } from '@amelia/contracts';
import { list } from 'tar';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { describeSkill } from './skill-file.ts';
import { packSkills } from './skill-folders.ts';

const SKILL = '---\nname: release\ndescription: Cuts a rélease.\n---\nTag it.\n';
const HEADING = { name: 'release', description: 'Cuts a rélease.' };

function skillsFolder(files) {
  const root = mkdtempSync(join(tmpdir(), 'amelia skills é-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, 'skills', path)), { recursive: true });
    writeFileSync(join(root, 'skills', path), content as string);
  }
  return join(root, 'skills');
}

function pathsIn(packs) {
  const paths = [];
  for (const pack of packs.values())
    list({ sync: true, onReadEntry: ({ path }) => paths.push(path) }).end(pack);
  return paths;
}

describe('a SKILL.md', () => {
  it.each([
    ['CRLF', SKILL.replaceAll('\n', '\r\n')],
    ['no-break spaces', SKILL.replaceAll(' ', '\u00A0')],
    ['a folded description', '---\nname: release\ndescription: >\n  Cuts a\n  rélease.\n---'],
    ['other fields', `\n---\nname: "release"\nmetadata: { v: 1 }\ndescription: 'Cuts a rélease.'\n--- \n`],
  ])('reads the same with %s', (_, text) => {
    expect(describeSkill('folder', text)).toEqual(HEADING);
  });

  it.each(['', 'name: ../../up\n', 'name: Two words\n'])('is named for its folder, given %j', (line) => {
    expect(describeSkill('folder', `---\n${line}description: 42\n---`)).toEqual({
      name: 'folder',
      description: '42',
    });
  });

  it.each([
    ['# No front matter', /has no description/],
    ['---\nname: release\n---\n', /has no description/],
    ['---\ndescription: Use when: always\n---\n', /faulty YAML .* Quote/],
    [SKILL.padEnd(LIMITS.skillChars + 1), /over 64000 characters/],
  ])('is refused with the way out (%#)', (text, reason) => {
    expect(() => describeSkill('folder', text)).toThrow(reason);
  });

  it('gives any quoted description, whatever its line ends and whatever follows', async () => {
    const words = fc.array(fc.constantFrom('---', 'a:', '#', '"', "'", '\\', '{x}', 'é', '42'), {
      minLength: 1,
    });
    const body = fc.array(fc.constantFrom('---\n', 'description: other\n', 'Text: {\n'));
    const property = fc.property(words, body, fc.constantFrom('\n', '\r\n', '\r'), (some, lines, lineEnd) => {
      const description = some.join(' ');
      const text = `---\ndescription: ${JSON.stringify(description)}\n---\n${lines.join('')}`;

      expect(describeSkill('folder', text.replaceAll('\n', lineEnd))).toEqual({
        name: 'folder',
        description,
      });
    });
    await fc.assert(property, { seed: 7 });
  });
});

describe("the data directory's skills", () => {
  it('need not exist', async () => {
    expect(await packSkills(skillsFolder({}))).toEqual({ skills: [], problems: [], packs: new Map() });
  });

  it.each(['utf8', 'utf16le'] as const)('may be in %s with a BOM', async (encoding) => {
    const folder = skillsFolder({ 'a/SKILL.md': Buffer.from(`\uFEFF${SKILL}`, encoding) });
    expect((await packSkills(folder)).skills).toMatchObject([HEADING]);
  });

  it('are packed without hidden files, under an id that only their content changes', async () => {
    const folder = skillsFolder({
      'a/SKILL.md': SKILL,
      'a/bin/tag': 'x',
      'a/@at': '',
      'a/.env': 'KEY=1',
      NOTES: '',
    });
    const idNow = async () => [...(await packSkills(folder)).packs.keys()][0];
    const { skills, problems, packs } = await packSkills(folder);
    const [id] = packs.keys();

    expect(skills).toEqual([{ source: 'data_directory', ...HEADING, pack_id: id, files: 3 }]);
    expect(problems).toEqual([]);
    expect(pathsIn(packs)).toEqual(['./@at', './SKILL.md', './bin/tag']);
    utimesSync(join(folder, 'a/bin/tag'), 1, 1);
    expect(await idNow()).toBe(id);
    writeFileSync(join(folder, 'a/bin/tag'), 'y');
    expect(await idNow()).not.toBe(id);
  });

  it('are found behind the links of a mounted ConfigMap', async () => {
    const folder = skillsFolder({ '..2026/a/SKILL.md': SKILL });
    symlinkSync('..2026', join(folder, '..data'));
    symlinkSync('..data/a', join(folder, 'a'));

    expect(await packSkills(folder)).toMatchObject({ skills: [HEADING], problems: [] });
  });

  it('leave out each unusable one, and say why', async () => {
    const folder = skillsFolder({
      '../token': 'secret',
      'big/SKILL.md': SKILL,
      'big/data': Buffer.alloc(LIMITS.skillBytes),
      'good/SKILL.md': SKILL,
      'leaky/SKILL.md': SKILL,
      'misnamed/README.md': SKILL,
    });
    symlinkSync('../../token', join(folder, 'leaky/notes'));
    symlinkSync('nowhere', join(folder, 'broken'));

    const { skills, problems, packs } = await packSkills(folder);

    expect(skills).toMatchObject([HEADING]);
    expect(pathsIn(packs)).toEqual(['./SKILL.md']);
    expect(problems).toEqual([
      expect.stringMatching(/^skills\/big: It is over/),
      expect.stringMatching(/^skills\/broken: It cannot be read/),
      expect.stringMatching(/^skills\/leaky: notes is a link that leaves it/),
      'skills/misnamed: It has no SKILL.md.',
    ]);
  });
});
