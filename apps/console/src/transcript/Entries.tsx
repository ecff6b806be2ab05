import type { JournalEntry, Notice, Reply, ToolResult } from '@amelia/contracts';
import CompactedIcon from '@mui/icons-material/CompressRounded';
import NoticeIcon from '@mui/icons-material/InfoOutlined';
import MailIcon from '@mui/icons-material/MailOutlineRounded';
import PromptIcon from '@mui/icons-material/NotesRounded';
import TakeoverIcon from '@mui/icons-material/RestartAltRounded';
import Alert from '@mui/material/Alert';
import { styled } from '@mui/material/styles';
import { type ComponentType, memo, type ReactElement, type ReactNode } from 'react';
import { Output } from '../terminal/Output.tsx';
import { outputLines, visible } from '../terminal/plain-text.ts';
import { Markdown } from '../ui/Markdown.tsx';
import { Pill } from '../ui/Pill.tsx';
import { Call } from './Call.tsx';
import { Check } from './Check.tsx';
import { Fold } from './Fold.tsx';
import { Message } from './Message.tsx';

/** The API's transcript items fit, and so does any entry with its place. */
export interface Item {
  position: number;
  entry: JournalEntry;
  stored_at?: string;
  abridged?: boolean;
}

interface Props {
  /** Of one job, in order. */
  items: readonly Item[];
  /** A call that has no result yet is under way. */
  running?: boolean;
  /** Offers the rest of an output that was cut. */
  WholeOutput?: ComponentType<{ position: number }>;
}

/** What an agent said and did. Each result is shown with its call. */
export function Entries({ items, running, WholeOutput }: Props): ReactElement {
  const results = new Map(
    items.flatMap((item) => (item.entry.type === 'tool_result' ? [[item.entry.call_id, item] as const] : [])),
  );
  const calls = new Set(items.flatMap(({ entry }) => callIdsOf(entry)));
  return (
    <>
      {items.map((item) => {
        if (item.entry.type === 'tool_result' && calls.has(item.entry.call_id)) return null;
        const answers = callIdsOf(item.entry).map((id) => results.get(id));
        const waits = Boolean(running) && answers.includes(undefined);
        return <Row key={item.position} {...{ item, answers, waits, WholeOutput }} />;
      })}
    </>
  );
}

function callIdsOf(entry: JournalEntry): string[] {
  return entry.type === 'reply' ? entry.tool_calls.map(({ id }) => id) : [];
}

interface RowProps extends Pick<Props, 'WholeOutput'> {
  item: Item;
  /** For each of its calls. */
  answers: (Item | undefined)[];
  waits: boolean;
}

export const Speech = styled('div')({ paddingBlock: '10px 4px' });

const Row = memo(
  function Row(props: RowProps): ReactElement {
    const { item, WholeOutput } = props;
    return (
      <div data-position={item.position}>
        {item.entry.type === 'reply' ? <Step {...props} reply={item.entry} /> : bodyOf(item.entry)}
        {item.abridged && WholeOutput && <WholeOutput position={item.position} />}
      </div>
    );
  },
  (before, now) =>
    before.item === now.item &&
    before.waits === now.waits &&
    before.answers.every((answer, index) => answer === now.answers[index]),
);

function Step({ item, reply, answers, waits, WholeOutput }: RowProps & { reply: Reply }): ReactElement {
  const timeOf = (one: Item | undefined): number => Date.parse(one?.stored_at ?? '');
  return (
    <>
      {reply.text.trim() && (
        <Speech>
          <Markdown>{reply.text}</Markdown>
        </Speech>
      )}
      {reply.stop === 'length' && <Pill tone="warning">Cut off at the output limit</Pill>}
      {reply.stop === 'refusal' && <Pill tone="warning">The model refused</Pill>}
      {reply.tool_calls.map((call, index) => {
        const answer = answers[index];
        return (
          <Call
            key={call.id}
            call={call}
            result={answer?.entry as ToolResult | undefined}
            // Calls run one after another.
            tookMs={timeOf(answer) - timeOf(answers[index - 1] ?? item)}
            running={waits && answers.indexOf(undefined) === index}
          >
            {answer?.abridged && WholeOutput && <WholeOutput position={answer.position} />}
          </Call>
        );
      })}
    </>
  );
}

function bodyOf(entry: Exclude<JournalEntry, Reply>): ReactNode {
  switch (entry.type) {
    case 'prompt':
      return (
        <Fold icon={<PromptIcon />} label="Instructions">
          <Output lines={visible(entry.system).split('\n')} keep="start" />
          <Output lines={visible(entry.text).split('\n')} keep="start" />
        </Fold>
      );
    case 'tool_result':
      return (
        <Fold icon={<PromptIcon />} label="Output of an earlier call">
          <Output lines={outputLines(entry.content)} />
        </Fold>
      );
    case 'notice':
      return entry.message ? <Message {...entry.message} /> : <NoticeFold notice={entry} />;
    case 'takeover':
      return (
        entry.call_id === null && (
          <Fold icon={<TakeoverIcon />} label="Went on from the last checkpoint">
            A new sandbox took over, with the files as they were last saved.
          </Fold>
        )
      );
    case 'compaction':
      return (
        <Fold icon={<CompactedIcon />} label="Earlier steps were summarised">
          <Markdown>{entry.summary}</Markdown>
        </Fold>
      );
    case 'agent_end':
      // The report of one that completed is its last reply.
      return (
        entry.status === 'failed' && (
          <Alert severity="error" sx={{ mt: 1 }}>
            {visible(entry.text)}
          </Alert>
        )
      );
    case 'naming':
      return null;
    case 'setup':
      return <Check check={entry.result} restored={entry.prepared?.used} />;
    case 'checks':
      return entry.results.map((check) => <Check key={check.kind} check={check} />);
  }
}

function NoticeFold({ notice }: { notice: Notice }): ReactElement {
  const heading = notice.mail
    ? { icon: <MailIcon />, label: `From ${notice.mail.from}`, defaultOpen: true }
    : { icon: <NoticeIcon />, label: 'Note to the agent', subject: visible(notice.text) };
  return (
    <Fold {...heading}>
      <Output lines={visible(notice.text).split('\n')} keep="start" />
    </Fold>
  );
}
