import type { Clock, SharedInput } from './input.ts';
import type { QuestionState, RunState } from './state.ts';
import type { Refusal, RunTransition } from './transition.ts';

/** Where tasks ask at once, people are asked one question at a time. */
export function waitingQuestion({ stage, questions }: RunState): QuestionState | null {
  return (stage === 'awaiting_answer' && questions.find(({ answer }) => !answer)) || null;
}

export function questionsLeft({ questions }: RunState, most: number): number {
  return Math.max(0, most - questions.length);
}

export function asked(
  next: RunTransition,
  input: SharedInput<'asked'>,
  clock: Clock,
  most: number,
): Refusal | void {
  const question = addQuestion(next, input, clock, most);
  if ('refused' in question) return question;
  next.enter('awaiting_answer');
  announceQuestion(next);
}

export function addQuestion(
  { state, noun }: RunTransition,
  { jobId, callId, role, question: text }: SharedInput<'asked'>,
  { now }: Clock,
  most: number,
): QuestionState | Refusal {
  if (questionsLeft(state, most) === 0) return { refused: `A ${noun} may ask ${most} questions.` };
  const question = {
    number: state.questions.length + 1,
    role,
    text,
    asked_at: now.toISOString(),
    answer: null,
    asker: { job_id: jobId, call_id: callId, stage: state.stage },
  };
  state.questions.push(question);
  return question;
}

export function announceQuestion(next: RunTransition): void {
  const { number, role, task, text } = openQuestion(next);
  const message = `Question ${number}${task ? `, on task ${task}` : ''}: ${text}`;
  next.emit('question_asked', message, { question: number, text, ...(task && { task }) }, role);
}

export function answer(next: RunTransition, input: SharedInput<'answer'>, clock: Clock): Refusal | void {
  const question = takeAnswer(next, input, clock);
  if ('refused' in question) return question;
  next.enter(question.asker.stage);
}

/** Stores the answer to the question that is waiting, and sets its asker going. */
export function takeAnswer(
  next: RunTransition,
  { question: meant, answer: text, by }: SharedInput<'answer'>,
  { now }: Clock,
): QuestionState | Refusal {
  const question = openQuestion(next);
  const { number, asker } = question;
  if (meant !== null && meant !== number) {
    return {
      refused: `Question ${meant} is not the one that is waiting. Read question ${number} and answer that.`,
    };
  }
  question.answer = { text, by, at: now.toISOString() };
  next.emit('question_answered', `${by} answered question ${number}`, { question: number, by, answer: text });
  next.effects.push({ type: 'continue_job', jobId: asker.job_id });
  return question;
}

function openQuestion({ state }: RunTransition): QuestionState {
  const question = waitingQuestion(state);
  if (!question) throw new Error('No question is waiting');
  return question;
}
