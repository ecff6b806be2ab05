import type { FollowUp, ProtectedChange, Question, SentMessage } from '@amelia/contracts';
import { indented, plain, plainLine, styled } from '../terminal/output.ts';

const POINT_CHARS = 100;

export function questionView({ number, role, task, text, answer }: Question): string[] {
  return [
    styled(
      answer ? 'bold' : 'yellow',
      `Question ${number}, from the ${role.replace('_', ' ')}${task ? ` of task ${task}` : ''}`,
    ),
    indented(plain(text), '  '),
    ...(answer ? [`  ${plainLine(answer.by)} answered:`, indented(plain(answer.text), '    ')] : []),
  ];
}

export function messageView({ number, by, to, text, delivered }: SentMessage): string[] {
  const fate = delivered ? `given to the ${delivered.role.replace('_', ' ')}` : 'not delivered';
  const route = plainLine(`from ${by}${to ? ` to ${to}` : ''}`);
  return [
    styled(delivered ? 'bold' : 'yellow', `Message ${number}, ${route}, ${fate}`),
    indented(plain(text), '  '),
  ];
}

export function protectedChangeView({ paths, path_count, allowed }: ProtectedChange): string[] {
  const unnamed = path_count - paths.length;
  return [
    allowed
      ? styled('bold', `${plainLine(allowed.by)} allowed the change to these protected paths`)
      : styled('yellow', 'Nothing was pushed, since the change touches these protected paths'),
    ...paths.map((path) => `  ${plainLine(path)}`),
    ...(unnamed > 0 ? [`  and ${unnamed} more`] : []),
  ];
}

export function followUpView({ round, points, verdicts }: FollowUp): string[] {
  return [
    styled('bold', `Follow-up round ${round}`),
    ...points.flatMap(({ author, text }, index) => {
      const verdict = verdicts?.[index];
      return [
        `  ${plainLine(`${author}: ${text}`).slice(0, POINT_CHARS).toWellFormed()}`,
        ...(verdict ? [indented(plain(`${verdict.verdict}: ${verdict.reply}`), '    ')] : []),
      ];
    }),
  ];
}
