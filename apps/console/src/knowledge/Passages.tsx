import type { KnowledgeHit } from '@amelia/contracts';
import SearchOffIcon from '@mui/icons-material/SearchOffRounded';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useApi } from '../api/use-api.ts';
import { Empty } from '../ui/Empty.tsx';
import { LoadingOrProblem } from '../ui/LoadingOrProblem.tsx';
import { Pill } from '../ui/Pill.tsx';
import { Section } from '../ui/Section.tsx';
import { Sentence } from '../ui/Sentence.tsx';

const FOUND_BY = { keyword: 'Keyword', vector: 'Meaning' };

export function Passages({ owner, query }: { owner: string; query: string }): ReactElement {
  const api = useApi();
  const { data, error, refetch } = useQuery({
    queryKey: ['knowledge', 'search', owner, query],
    queryFn: () => api.searchKnowledge(owner, query),
    // Each search pays for an embedding.
    refetchOnWindowFocus: false,
  });
  if (!data) return <LoadingOrProblem error={error} onRetry={refetch} />;
  return (
    <Box sx={{ display: 'grid', gap: 2, overflowWrap: 'anywhere' }}>
      {data.notice && (
        <Alert severity="info">
          <Sentence>{data.notice}</Sentence>
        </Alert>
      )}
      {data.hits.map((hit, rank) => (
        <Passage key={rank} {...hit} />
      ))}
      {data.hits.length === 0 && (
        <Card>
          <Empty icon={SearchOffIcon} title="Nothing was found">
            Try other words, or another repository.
          </Empty>
        </Card>
      )}
    </Box>
  );
}

/** As plain text, which is what an agent gets. */
function Passage({ document, headings, page, text, found_by }: KnowledgeHit): ReactElement {
  const place = [headings.join(' › '), page && `Page ${page}`].filter(Boolean).join(' · ');
  const ways = found_by.map((way) => <Pill key={way}>{FOUND_BY[way]}</Pill>);
  return (
    <Section title={document} description={place} actions={ways}>
      <Box sx={{ whiteSpace: 'pre-wrap', typography: 'body2' }}>{text}</Box>
    </Section>
  );
}
