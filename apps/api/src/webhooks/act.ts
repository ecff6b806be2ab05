import type { IssueLink } from '@amelia/contracts';
import type { Cause } from '@amelia/store';
import type { Happening } from '@amelia/trackers';

export type IssueHappening = Extract<Happening, { issue: IssueLink }>;

/** What someone did on an issue, and the name that its receipt goes by. */
export type Act<Type extends IssueHappening['type'] = IssueHappening['type']> = Extract<
  IssueHappening,
  { type: Type }
> & { readonly cause: Cause };

/** GitHub's times are cut to whole seconds, so what it dates may have happened this much later. */
const CLOCK_GRAIN_MS = 1_000;

export function actOf(happening: IssueHappening, deliveryId: string): Act {
  const { issue, at } = happening;
  return { ...happening, cause: { issue, at, deliveryId, name: nameOf(happening, deliveryId) } };
}

export function cameBefore({ at }: Pick<Act, 'at'>, moment: Date): boolean {
  return at.getTime() + CLOCK_GRAIN_MS <= moment.getTime();
}

function nameOf(happening: IssueHappening, deliveryId: string): string {
  if (happening.type === 'commented') return `comment:${happening.comment.id}`;
  if (happening.type === 'edited') return `edit:${happening.at.getTime()}`;
  // Nothing names these across deliveries. The issue's workflows tell whether one is a repeat.
  return `${happening.type}:${deliveryId}`;
}
