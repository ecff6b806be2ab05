import type { ReactElement } from 'react';
import { Loading } from './Loading.tsx';
import { Problem } from './Problem.tsx';

interface Props {
  error: Error | null;
  onRetry: () => unknown;
}

/** Stands in for what has not been read. */
export function LoadingOrProblem({ error, onRetry }: Props): ReactElement {
  return error ? <Problem error={error} onRetry={onRetry} /> : <Loading />;
}
