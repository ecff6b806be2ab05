import { AmeliaError } from '@amelia/contracts';

/** What keeps a pod from starting, as Kubernetes puts it. */
export interface Obstacle {
  readonly reason: string;
  readonly message: string;
}

const CHECK_THE_IMAGE =
  "Check the profile's image or the chart's jobs.image, and the chart's jobs.imagePullSecrets.";

const REMEDIES: Record<string, string> = {
  ErrImagePull: CHECK_THE_IMAGE,
  ImagePullBackOff: CHECK_THE_IMAGE,
  ErrImageNeverPull: CHECK_THE_IMAGE,
  InvalidImageName: CHECK_THE_IMAGE,
  Unschedulable:
    "Check the profile's resources, node selector and tolerations, and the chart's jobs.resources, jobs.nodeSelector and jobs.tolerations, or add a node that fits them.",
  QuotaExceeded:
    "Raise the quota of the jobs' namespace (the chart's jobs.resourceQuota), or lower max_concurrent.",
  Invalid:
    "Correct the profile's image, resources, node selector or tolerations, or the chart's jobs.image, jobs.resources, jobs.nodeSelector or jobs.tolerations.",
  Forbidden:
    "Check the profile's runtime class or the chart's jobs.runtimeClassName, the workers' Role, and what the jobs' namespace admits.",
  NotFound: "Check that the jobs' namespace exists; `helm upgrade` makes it again.",
  ApiServerUnavailable: "Check that the workers can reach the cluster's API server.",
  GatewayUnresolved: "Check the gateway's Service, and the cluster's DNS.",
};

/** No wait mends these. */
const FINAL = ['ErrImageNeverPull', 'InvalidImageName', 'Invalid'];

export function isFinal({ reason }: Obstacle): boolean {
  return FINAL.includes(reason);
}

/** Whether the pod could start if others made way. */
export function isLackOfRoom({ reason, message }: Obstacle): boolean {
  return (
    reason === 'QuotaExceeded' || (reason === 'Unschedulable' && /Insufficient|Too many pods/.test(message))
  );
}

export function describeObstacle({ reason, message }: Obstacle): string {
  return message ? `${reason}: ${message.replace(/\.?\s*$/, '')}` : reason;
}

/** A request that met an obstacle. */
export class Obstructed extends Error {
  readonly obstacle: Obstacle;

  constructor(obstacle: Obstacle) {
    super(describeObstacle(obstacle));
    this.obstacle = obstacle;
  }
}

/** The end of a wait for a pod. `amelia doctor` shows the two parts apart. */
export class StartFailure extends AmeliaError {
  readonly problem: string;
  readonly remedy: string;

  constructor(summary: string, obstacle: Obstacle | null) {
    const problem = obstacle ? `${summary} (${describeObstacle(obstacle)}).` : `${summary}.`;
    const remedy =
      REMEDIES[obstacle?.reason ?? ''] ??
      "See `kubectl get events` in the jobs' namespace. A large image may need a longer jobs.startTimeoutSeconds.";
    super('UNAVAILABLE', `${problem} ${remedy} Then run \`amelia resume\`.`);
    this.problem = problem;
    this.remedy = remedy;
  }
}
