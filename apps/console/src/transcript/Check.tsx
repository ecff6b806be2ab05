import { checkPassed, type CheckResult } from '@amelia/contracts';
import FailedIcon from '@mui/icons-material/CancelRounded';
import PassedIcon from '@mui/icons-material/CheckCircleRounded';
import type { ReactElement } from 'react';
import { Output } from '../terminal/Output.tsx';
import { outputLines, visible } from '../terminal/plain-text.ts';
import { Fold } from './Fold.tsx';

const LABELS: Record<CheckResult['kind'], string> = { setup: 'Setup', verify: 'Verify', test: 'Tests' };

interface Props {
  check: CheckResult;
  /** It did not run: its files came from a snapshot. */
  restored?: boolean;
}

/** A command that the runner ran itself. One that failed is open. */
export function Check({ check, restored }: Props): ReactElement {
  const passed = checkPassed(check);
  const verdict = restored ? 'restored from the snapshot' : passed ? 'passed' : 'failed';
  const command = visible(check.command);
  return (
    <Fold
      icon={passed ? <PassedIcon color="success" /> : <FailedIcon color="error" />}
      label={`${LABELS[check.kind]} ${verdict}`}
      subject={command}
      outcome={!passed && failureOf(check)}
      defaultOpen={!passed}
    >
      <Output lines={[`$ ${command}`, ...outputLines(check.output)]} />
    </Fold>
  );
}

function failureOf({ timed_out, exit_code }: CheckResult): string {
  if (timed_out) return 'Timed out';
  return exit_code === null ? 'Killed' : `Exit status ${exit_code}`;
}
