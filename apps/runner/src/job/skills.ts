import { mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { loadSkillTool, type OpenedSkill, type Tool } from '@amelia/agent';
import { LIMITS, type Skill } from '@amelia/contracts';
import type { Checkout } from '@amelia/workspace';
import { legacyHookDecode as decode } from '@exodus/bytes/encoding-lite.js';
import type { JobClient } from '../proxy/job-client.ts';

interface SkillSetting {
  readonly client: Pick<JobClient, 'packs'>;
  readonly checkout: Pick<Checkout, 'directory' | 'readBaseFile'>;
  /** The data directory's skills are unpacked below it, beside the checkout, so that they are no part of the work. */
  readonly checkoutRoot: string;
  /** The checkout is a person's folder, and no path from there leads into each new sandbox. */
  readonly isInPlace: boolean;
  /** An earlier runner has worked on this job, and its agent may count on the files of any skill. */
  readonly isResumed: boolean;
}

export async function skillTools(skills: readonly Skill[], setting: SkillSetting): Promise<Tool[]> {
  if (skills.length === 0) return [];
  const opened = new Map<Skill, Promise<OpenedSkill>>();
  const open = (skill: Skill): Promise<OpenedSkill> => {
    const opening = opened.get(skill) ?? openSkill(skill, setting);
    opened.set(skill, opening);
    opening.catch(() => opened.delete(skill));
    return opening;
  };
  for (const skill of skills) {
    if (setting.isResumed && skill.source === 'data_directory' && skill.files > 1) await open(skill);
  }
  return [loadSkillTool(skills, open)];
}

async function openSkill(skill: Skill, setting: SkillSetting): Promise<OpenedSkill> {
  const { client, checkout } = setting;
  if (skill.source === 'repository') {
    const text = await checkout.readBaseFile(`${skill.folder}/SKILL.md`, LIMITS.skillChars);
    if (text === null) throw new Error('That skill is no longer in the repository. Go on without it.');
    return { folder: skill.folder, text };
  }
  const { cwd, folder } = placeFor(skill, setting);
  const [{ extract }] = await Promise.all([import('tar'), mkdir(cwd, { recursive: true })]);
  await pipeline(
    Readable.from(client.packs([skill.pack_id])),
    extract({ cwd, strict: true, preserveOwner: false }),
  );
  return { folder, text: decode(await readFile(join(cwd, 'SKILL.md'))) };
}

/** The agent is told a `folder` that stays true for the next runner, which has its sandbox elsewhere. */
function placeFor(
  { name }: Skill,
  { checkout, checkoutRoot, isInPlace }: SkillSetting,
): { cwd: string; folder: string } {
  if (isInPlace) return { cwd: join(homedir(), 'skills', name), folder: `~/skills/${name}` };
  const cwd = join(checkoutRoot, 'skills', name);
  return { cwd, folder: relative(checkout.directory, cwd) };
}
