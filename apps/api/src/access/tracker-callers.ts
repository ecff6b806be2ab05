import {
  type Caller,
  canonicalId,
  type Person,
  type RepositoryRules,
  TRACKER_FACTS,
  type TrackerKind,
} from '@amelia/contracts';
import { People } from '@amelia/store';
import { Injectable } from '@nestjs/common';
import { isListed } from '../runs/rights.ts';

@Injectable()
export class TrackerCallers {
  constructor(private readonly people: People) {}

  /** For a participant of whom the tracker has said that they may write. The thread gives nobody the admin role. */
  async withWriteAccess(
    participant: Person,
    via: TrackerKind,
    { approvers }: Pick<RepositoryRules, 'approvers'>,
  ): Promise<Caller> {
    const linked = await this.people.linkedTo(participant.ids);
    const ids = [...new Set([participant, ...linked].flatMap(({ ids }) => ids.map(canonicalId)))];
    const groups = linked.flatMap(({ groups }) => groups);
    const approves =
      approvers.length > 0 ? isListed({ ids, groups }, approvers) : TRACKER_FACTS[via].writersApprove;
    return {
      name: participant.name,
      ids,
      groups,
      role: approves ? 'approver' : 'member',
      via,
      address: null,
    };
  }
}
