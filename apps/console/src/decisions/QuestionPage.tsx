import type { Question, WorkflowDetail } from '@amelia/contracts';
import QuestionIcon from '@mui/icons-material/HelpOutlineRounded';
import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import Card from '@mui/material/Card';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { useApi } from '../api/use-api.ts';
import { useRights } from '../auth/rights.ts';
import { Empty } from '../ui/Empty.tsx';
import { roleName } from '../ui/format.ts';
import { submitOnControlEnter } from '../ui/keys.ts';
import { Markdown } from '../ui/Markdown.tsx';
import { Problem } from '../ui/Problem.tsx';
import { Section } from '../ui/Section.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { DecisionPage } from './DecisionPage.tsx';
import { Notice } from './Notice.tsx';

export default function QuestionPage(): ReactElement {
  return (
    <DecisionPage name="Question" read={useApi().questionsOf}>
      {({ workflow }, reread) => {
        const latest = workflow.question ?? workflow.questions.at(-1);
        if (latest) return <Questions {...{ workflow, latest, reread }} />;
        return (
          <Card>
            <Empty icon={QuestionIcon} title="No agent has asked anything" />
          </Card>
        );
      }}
    </DecisionPage>
  );
}

interface Props {
  workflow: WorkflowDetail;
  latest: Question;
  reread: () => Promise<unknown>;
}

function Questions({ workflow, latest, reread }: Props): ReactElement {
  const api = useApi();
  const { may, whyNot } = useRights(workflow.id);
  const [number, setNumber] = useState(latest.number);
  const [answer, setAnswer] = useState('');
  const shown = workflow.questions.find((one) => one.number === number) ?? latest;
  const waiting = workflow.question?.number === shown.number;
  const sending = useMutation({
    mutationFn: () => api.answerQuestion(workflow.id, shown.number, answer),
    onSuccess: () => reread().then(() => setAnswer('')),
  });
  const next =
    shown !== latest
      ? { label: 'Read the next question', onClick: () => setNumber(latest.number) }
      : undefined;

  return (
    <Stack spacing={2} useFlexGap>
      {!waiting && (
        <Notice severity={shown.answer ? 'success' : 'info'} follow={workflow.id} action={next}>
          {shown.answer
            ? `${shown.answer.by} has answered this question.`
            : 'This question no longer waits for an answer.'}
        </Notice>
      )}
      <Section
        title={`A question from the ${roleName(shown.role)}`}
        description={
          <>
            Asked <TimeAgo at={shown.asked_at} />
          </>
        }
      >
        <Stack
          component="form"
          spacing={2.5}
          useFlexGap
          onKeyDown={submitOnControlEnter}
          onSubmit={(event) => {
            event.preventDefault();
            if (!sending.isPending) sending.mutate();
          }}
        >
          <Markdown>{shown.text}</Markdown>
          {waiting && whyNot('answer') && <Alert severity="info">{whyNot('answer')}</Alert>}
          {may('answer') && (waiting || answer) && (
            <>
              <TextField
                label="Your answer"
                required
                multiline
                minRows={3}
                value={answer}
                onChange={({ target }) => setAnswer(target.value)}
              />
              <Problem error={sending.error} />
              <Button
                type="submit"
                variant="contained"
                disabled={!waiting}
                loading={sending.isPending}
                sx={{ alignSelf: { sm: 'end' } }}
              >
                Send the answer
              </Button>
            </>
          )}
        </Stack>
      </Section>
    </Stack>
  );
}
