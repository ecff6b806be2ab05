import { bash, say, workflowScript } from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import { plans, sharedInstallation } from '../support/suite.ts';

let amelia;
sharedInstallation((started) => (amelia = started));

const FILES = { '.gitignore': 'installed/\n', 'deps.txt': 'one\n', 'main.txt': 'Hello\n' };
const setup_command =
  'mkdir installed && cp deps.txt installed/ && echo $RANDOM$RANDOM | tee installed/id > ~/id';
const test_command = 'cmp installed/id ~/id && echo $(ls installed) $(ls ~) && cat installed/*';
const plant = (name) => bash(`echo ${name} | tee -a installed/deps.txt installed/${name} ~/${name} ~/id`);

async function finish(workflow) {
  await workflow.approvePlan();
  const { progress } = await workflow.reaches('completed');
  const setups = (await workflow.events()).filter(({ event_type }) => event_type === 'setup_completed');
  return {
    setups,
    reused: setups.map(({ data }) => data.from_snapshot),
    tested: progress[0].checks[0].output,
  };
}

it("sets up once for each workflow, and a Reviewer gets nothing of another agent's or another repository's", async () => {
  amelia.model.script = workflowScript({
    architect: [plant('architect'), ...plans('Greet')],
    developer: [plant('developer'), bash('echo Welcome > main.txt'), say('Done')],
  });
  const [one, other] = [amelia.repository(FILES), amelia.repository()];
  // The same commit and the same command, so that only the run tells them apart.
  other.git('fetch', '--quiet', one.path, 'HEAD');
  other.git('reset', '--quiet', '--hard', 'FETCH_HEAD');
  const first = await amelia.workflow(one, { setup_command, test_command });
  await first.reaches('blocked');
  const second = await amelia.workflow(other, { setup_command, test_command });

  const ends = await Promise.all([first, second].map(finish));

  for (const { reused, tested } of ends) {
    expect(reused).toEqual([false, true, true]);
    expect(tested).toMatch(/^deps.txt id id\none\n\d+\n$/);
  }
  expect(ends[0].tested).not.toBe(ends[1].tested);
});

it('9: tests a change to the dependencies after a new setup, and says why', async () => {
  amelia.model.script = workflowScript({ developer: [bash('echo two > deps.txt'), say('Done')] });

  const { setups, reused, tested } = await finish(
    await amelia.workflow(amelia.repository(FILES), { setup_command, test_command }),
  );

  expect(reused).toEqual([false, true, false]);
  expect(setups[2].message).toMatch(/no snapshot was used: the change touches deps.txt/);
  expect(tested).toContain('\ntwo\n');
});

it('sets up in every job where the profile says so', async () => {
  const workflow = await amelia.workflow(amelia.repository(FILES), {
    setup_command,
    reuse_setup: false,
    test_command,
  });
  expect((await finish(workflow)).reused).toEqual([false, false, false]);
});
