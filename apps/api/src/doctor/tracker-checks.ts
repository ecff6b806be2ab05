import {
  type Finding,
  findingsOf,
  type Profile,
  TRACKER_FACTS,
  TRACKER_KINDS,
  type TrackerKind,
} from '@amelia/contracts';
import type { Trackers } from '@amelia/trackers';

/** Each tracker that the server is connected to, or that the profile needs. */
export async function checkTrackers(trackers: Trackers, profile: Profile | null): Promise<Finding[]> {
  return (await Promise.all(TRACKER_KINDS.map((kind) => checkTracker(kind, trackers, profile)))).flat();
}

async function checkTracker(
  kind: TrackerKind,
  trackers: Trackers,
  profile: Profile | null,
): Promise<Finding[]> {
  const isNeeded = profile?.tracker === kind || (kind === 'github' && profile?.deliver === 'pull-request');
  const tracker = trackers.find(kind);
  if (tracker) return isNeeded || tracker.isMeantAsTracker ? tracker.check() : [];
  const { name, variables } = TRACKER_FACTS[kind];
  const missing = findingsOf(kind).failed(
    `The profile uses ${name}, and the server is not connected to it.`,
    `Give it ${variables}, as docs/${kind}.md describes.`,
  );
  return isNeeded ? [missing] : [];
}
