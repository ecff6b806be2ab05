import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AddedDocument,
  addedDocumentSchema,
  AmeliaError,
  isAtRest,
  type KnowledgeDocument,
  knowledgeDocumentSchema,
  type KnowledgeScope,
} from '@amelia/contracts';
import type { Command } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { contextOf } from '../context.ts';
import {
  type JsonOption,
  plainLine,
  print,
  printResult,
  showProgressLine,
  warn,
} from '../terminal/output.ts';
import { type DocumentFile, type RefusedFile, selectFiles, unreadable } from './files.ts';
import { scopeOf, type ScopeOption } from './scope.ts';
import { counted, progressOf } from './views.ts';

const POLL_MS = 250;

interface AddOptions extends JsonOption, ScopeOption {
  wait: boolean;
}

export async function add(paths: string[], options: AddOptions, command: Command): Promise<void> {
  const api = ApiClient.for(contextOf(command));
  const scope = await scopeOf(api, options);
  const { files, refused, passedOver } = await selectFiles(paths, process.cwd());

  // All are sent before any is waited for, so that Ctrl+C during the wait loses nothing.
  const sent: AddedDocument[] = [];
  for (const [index, file] of files.entries()) {
    showProgressLine(`[${index + 1}/${files.length}] sending ${file.name}`);
    const answer = await send(api, file, scope);
    if ('problem' in answer) refused.push(answer);
    else sent.push(answer);
  }

  const documents: AddedDocument[] = [];
  for (const [index, { outcome, document: first }] of sent.entries()) {
    const document = options.wait ? await follow(api, first, `[${index + 1}/${sent.length}]`) : first;
    if (document.status === 'refused') {
      refused.push({ name: document.name, problem: document.problem ?? document.name });
      continue;
    }
    documents.push({ outcome, document });
    if (!options.json) print(addedView({ outcome, document }));
  }

  for (const { problem } of refused) warn(`refused: ${plainLine(problem)}`);
  const result = { documents, refused, passed_over: passedOver };
  printResult(options, result, summary(documents, refused.length, passedOver));
  if (refused.length > 0) process.exitCode = 1;
}

async function send(
  api: ApiClient,
  { name, path }: DocumentFile,
  scope: KnowledgeScope,
): Promise<AddedDocument | RefusedFile> {
  const bytes = await readFile(path).catch((error: unknown) => unreadable(name, error));
  if (typeof bytes === 'string') return { name, problem: bytes };
  try {
    return await api.upload(addedDocumentSchema, '/knowledge', { name, ...scope }, bytes);
  } catch (error) {
    // Any other failure, such as a missing right, would be the same for each file.
    const ofThisFile =
      error instanceof AmeliaError && ['VALIDATION_ERROR', 'PAYLOAD_TOO_LARGE'].includes(error.code);
    if (!ofThisFile) throw error;
    return { name, problem: error.message.includes(name) ? error.message : `${name}: ${error.message}` };
  }
}

async function follow(api: ApiClient, sent: KnowledgeDocument, place: string): Promise<KnowledgeDocument> {
  if (isAtRest(sent)) return sent;
  for (;;) {
    const document = await api.get(knowledgeDocumentSchema, `/knowledge/${sent.id}`);
    if (isAtRest(document)) return document;
    showProgressLine(`${place} ${progressOf(document)} ${document.name}`);
    await sleep(POLL_MS);
  }
}

function addedView({ outcome, document }: AddedDocument): string {
  const { name, status, pages, chunks, problem } = document;
  const size = [...(pages ? [counted(pages, 'page')] : []), counted(chunks, 'chunk')].join(', ');
  const state = status === 'ready' ? size : (problem ?? progressOf(document));
  return `${outcome.padEnd(9)}  ${plainLine(name)}  (${plainLine(state)})`;
}

function summary(documents: AddedDocument[], refused: number, passedOver: number): string {
  const ready = documents.filter(({ document }) => document.status === 'ready').length;
  const underWay = documents.length - ready;
  return [
    `${counted(ready, 'document')} ready${refused > 0 ? `, ${refused} refused` : ''}.`,
    underWay > 0 && `The server goes on with ${underWay} more: see \`amelia knowledge list\`.`,
    passedOver > 0 && `Passed over ${counted(passedOver, 'other file')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
