import type { AnyRunDetail } from '@amelia/contracts';
import type { ReactElement } from 'react';
import { Code } from './Code.tsx';

export function BaseCommit({ base }: { base: NonNullable<AnyRunDetail['base']> }): ReactElement {
  return (
    <>
      {base.branch} <Code>{base.commit.slice(0, 7)}</Code>
    </>
  );
}
