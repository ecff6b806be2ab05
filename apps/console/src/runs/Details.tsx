import { isInquest, type RunDetail } from '@amelia/contracts';
import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { BaseCommit } from '../ui/BaseCommit.tsx';
import { Facts } from '../ui/Facts.tsx';
import { Section } from '../ui/Section.tsx';
import { useRun } from './use-run.ts';

export function Details({ run }: { run: RunDetail }): ReactElement {
  const { input, repository, worktree_path, base, profile, requester, made_from, led_to } = run;
  return (
    <Section title="Details">
      <Facts
        facts={{
          Repository: repository,
          Folder: worktree_path,
          Base: base && <BaseCommit base={base} />,
          Profile: profile,
          Model: input && 'model' in input && input.model,
          Requester: requester?.name,
          About: input && isInquest(input) && <RunLink id={input.of} />,
          Follows: made_from && <RunLink id={made_from} />,
          'Led to': led_to.length > 0 && led_to.map((id) => <RunLink key={id} id={id} />),
        }}
      />
    </Section>
  );
}

function RunLink({ id }: { id: string }): ReactElement {
  return (
    <Link component={RouterLink} to={`/runs/${id}/show`} sx={{ display: 'block' }}>
      {useRun(id).data?.title ?? id.slice(0, 8)}
    </Link>
  );
}
