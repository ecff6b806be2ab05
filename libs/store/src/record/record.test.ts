import { randomUUID } from 'node:crypto';
import { LIMITS } from '@amelia/contracts';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  Artifacts,
  Checkpoints,
  Events,
  Journal,
  JournalGaps,
  Leases,
  Ledger,
  PreparedCheckouts,
  Workflows,
} from '../index.ts';
import { by, charge, claimedJob, notice, planned, reading, temporaryDatabase } from '../testing/fixtures.ts';

const database = await temporaryDatabase();
const workflows = new Workflows(database);
const leases = new Leases(database);
const journal = new Journal(database);
const checkpoints = new Checkpoints(database);
const ledger = new Ledger(database);
const events = new Events(database);

describe('the record', () => {
  const awkward = 'a\0b \ud83d \\u0000 "{,}" 😀';

  it('keeps NUL and half of a surrogate pair wherever a model can put them', async () => {
    const lease = await claimedJob(database);
    const event = { event_type: 'agent_message', agent: 'architect', message: awkward, data: { awkward } };
    await journal.append(lease, { at: 0, entries: [notice(awkward)] }, [event]);
    await workflows.finishJob(lease, { type: 'planned', plan: { ...planned.plan, goal: awkward } });
    await workflows.command(lease.runId, { type: 'approve', planVersion: 1, by });

    expect(await journal.read(lease.jobId, 0)).toEqual([notice(awkward)]);
    expect((await workflows.get(lease.runId)).state.plan.goal).toBe(awkward);
    expect((await events.after('0', 100, lease.runId)).map(({ data }) => data)).toContainEqual({ awkward });
  });

  it('reads a large journal in pages that hold all of it', async () => {
    const lease = await claimedJob(database);
    const entries = ['a', 'b', 'c'].map((letter) => notice(letter.repeat(3_000_000)));
    await journal.append(lease, { at: 0, entries }, []);
    const pages = await Promise.all([0, 2, 3].map((from) => journal.read(lease.jobId, from)));
    expect(pages.map((page) => page.map(({ text }) => text[0] + text.length))).toEqual([
      ['a3000000', 'b3000000'],
      ['c3000000'],
      [],
    ]);
  });
});

describe('the next runner of a long job', () => {
  it('reads what the last one held, across pages, while the record stays whole', async () => {
    const lease = await claimedJob(database);
    const gaps = new JournalGaps(database);
    const entries = Array.from({ length: 1_000 }, (_, position) => notice(String(position)));
    await journal.append(lease, { at: 0, entries }, []);
    await gaps.save(lease, [{ from: 1, to: 2 }]);
    await gaps.save(lease, [
      { from: 1, to: 100 },
      { from: 599, to: 998 },
    ]);

    expect(await gaps.readAround(lease.jobId, 0)).toEqual([
      entries[0],
      { type: 'gap', to: 100 },
      ...entries.slice(100, 599),
    ]);
    expect(await gaps.readAround(lease.jobId, 599)).toEqual([
      { type: 'gap', to: 998 },
      ...entries.slice(998),
    ]);
    expect(await gaps.readAround(lease.jobId, 1_000)).toEqual([]);
    expect(await journal.read(lease.jobId, 0)).toEqual(entries.slice(0, 500));
    await expect(gaps.save({ ...lease, fence: lease.fence - 1 }, [])).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
  });

  it('gets the packs from the last whole one on, while the record keeps them all', async () => {
    const lease = await claimedJob(database);
    const save = (journal_length, pack, whole?) =>
      checkpoints.save(
        lease,
        { journal_length, tree: `tree ${journal_length}`, whole },
        pack && Buffer.from(pack),
      );
    const given = async () => {
      const ids = await checkpoints.packIdsToResume(lease.runId, lease.jobId);
      return Promise.all(ids.map(async (id) => Buffer.from(await checkpoints.pack(id)).toString()));
    };

    await save(1, 'a');
    expect(await given()).toEqual(['a']);
    await save(2, 'b', true);
    await save(3, 'c');
    expect(await given()).toEqual(['b', 'c']);
    await save(4, null, true);
    expect(await given()).toEqual([]);
    expect(await checkpoints.packIds(lease.runId, lease.jobId)).toHaveLength(3);
  });
});

describe('the ledger', () => {
  it('adds exactly, settles without a lease, and keeps an unsettled call as an estimate', async () => {
    const lease = await claimedJob(database);
    const callId = randomUUID();
    await ledger.open(lease, callId, reading, charge('7'));
    await ledger.open(lease, randomUUID(), reading, charge('0.2'));
    await workflows.command(lease.runId, { type: 'cancel', by });
    await ledger.settle(lease.jobId, callId, reading, charge('0.1000000000000000000001'));
    expect(await ledger.totals(lease.runId)).toMatchObject({
      cost_usd_exact: '0.3000000000000000000001',
      cost_usd: 0.3,
      input_tokens: 6,
      estimated_calls: 1,
    });
  });

  it('has no total once a price is unknown', async () => {
    const lease = await claimedJob(database);
    for (const cost of ['1', null]) await ledger.open(lease, randomUUID(), reading, charge(cost));
    expect(await ledger.totals(lease.runId)).toMatchObject({
      cost_usd: null,
      cost_usd_exact: null,
      unpriced_calls: 1,
    });
  });
});

describe('artifacts', () => {
  const keep = (lease, name, content) =>
    new Artifacts(database).keep(lease, { name, description: '' }, Buffer.from(content));

  it('are replaced by name, and announced once however often a call is repeated', async () => {
    const lease = await claimedJob(database);
    for (const content of ['first', 'first', [0, 255]]) await keep(lease, 'a.bin', content);
    await keep(lease, 'empty', '');

    const artifacts = new Artifacts(database);
    expect(await artifacts.list(lease.runId)).toMatchObject([
      { name: 'a.bin', size_bytes: 2 },
      { name: 'empty', size_bytes: 0 },
    ]);
    expect(await artifacts.content(lease.runId, 'a.bin')).toEqual(Buffer.from([0, 255]));
    expect(await artifacts.content((await claimedJob(database)).runId, 'a.bin')).toBeNull();
    expect(await events.ofType(lease.runId, 'artifact_kept')).toHaveLength(3);
  });

  it("are refused past a run's limits, where one can still be replaced", async () => {
    const lease = await claimedJob(database);
    const fill = (from, to, bytes) =>
      database.manager.query(
        `INSERT INTO artifacts (run_id, name, description, sha256, content)
         SELECT $1, 'f' || n, '', '', repeat('x', $4)::bytea FROM generate_series($2::int, $3) AS n`,
        [lease.runId, from, to, bytes],
      );
    const refusal = (reason) => ({ outcome: 'refused', reason: expect.stringMatching(reason) });

    expect(await keep(lease, 'big', Buffer.alloc(LIMITS.artifactBytes + 1))).toEqual(refusal(/16 MiB/));
    const smaller = vi.spyOn(LIMITS, 'runArtifactBytes', 'get').mockReturnValue(1_000);
    onTestFinished(() => smaller.mockRestore());
    await fill(1, 1, 998);
    expect(await keep(lease, 'new', 'abc')).toEqual(refusal(/2 bytes are left/));
    expect(await keep(lease, 'f1', 'abc')).toEqual({ outcome: 'kept' });
    await fill(2, LIMITS.artifacts, 1);
    expect(await keep(lease, 'new', 'abc')).toEqual(refusal(/100 artifacts/));
    expect(await keep(lease, 'f2', 'abc')).toEqual({ outcome: 'kept' });
  });
});

describe('a prepared checkout', () => {
  const keep = (lease, number, text = 'kept') =>
    new PreparedCheckouts(database).keep(lease, 'key', number, Buffer.from(text));
  const exists = ({ runId }, key = 'key') => new PreparedCheckouts(database).use(runId, key);
  async function sealed() {
    const lease = await claimedJob(database);
    await keep(lease, 0);
    return lease;
  }

  it('counts once its manifest is there, never changes, and is for its own run and key alone', async () => {
    const lease = await claimedJob(database);
    expect([await keep(lease, 1), await exists(lease)]).toEqual([true, false]);
    expect([await keep(lease, 0), await exists(lease)]).toEqual([true, true]);
    expect([await keep(lease, 1, 'other'), await keep(lease, 0), await keep(lease, 2)]).not.toContain(true);

    const prepared = new PreparedCheckouts(database);
    const stranger = await claimedJob(database);
    expect(String(await prepared.part(lease.runId, 'key', 1))).toBe('kept');
    expect(await prepared.part(stranger.runId, 'key', 1)).toBeNull();
    expect([await exists(stranger), await exists(lease, 'another base')]).toEqual([false, false]);
  });

  it.each([
    ['a journal entry', (lease) => journal.append(lease, { at: 0, entries: [notice('Hello')] }, [])],
    ['a model call', (lease) => ledger.open(lease, randomUUID(), reading, charge('1'))],
    ['the end of the lease', (lease) => leases.release(lease)],
  ])('is not finished after %s', async (_, happen) => {
    const lease = await claimedJob(database);
    await keep(lease, 1);
    await happen(lease);
    expect([await keep(lease, 0), await exists(lease)]).toEqual([false, false]);
  });

  it('goes when its run ends, when it is long unused, and when newer ones need the room', async () => {
    const all = [await sealed(), await sealed(), await sealed(), await sealed()];
    const [ended, unused, older, newer] = all;
    await workflows.finishJob(ended, { type: 'job_failed', reason: 'No.' });
    await database.manager.query(
      `UPDATE prepared_checkouts SET used_at = now() - interval '25 hours' WHERE run_id = $1`,
      [unused.runId],
    );
    const prepared = new PreparedCheckouts(database);

    await prepared.prune();
    expect([await exists(ended), await exists(unused), await exists(older)]).toEqual([false, false, true]);
    await exists(newer);
    await prepared.prune('kept'.length);
    expect([await exists(older), await exists(newer)]).toEqual([false, true]);
  });
});
