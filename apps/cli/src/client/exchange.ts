import { type Agent, request as httpRequest } from 'node:http';
import { Readable } from 'node:stream';

const REDIRECTS = [301, 302, 303, 307, 308];

export interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
  signal: AbortSignal;
}

export interface Answer {
  status: number;
  body: Readable;
}

/** Loading `fetch` takes longer than most commands do, and it takes no agent. So it is kept for following redirects. */
export async function exchange(url: string, outgoing: Outgoing, agent?: Agent): Promise<Answer> {
  const answer = await requestOnce(url, outgoing, agent);
  // A pinned certificate is the only one to trust, so nothing may lead away from its server.
  if (agent || !REDIRECTS.includes(answer.status)) return answer;
  answer.body.destroy();
  const { status, body } = await fetch(url, outgoing);
  return { status, body: Readable.from(body ?? []) };
}

async function requestOnce(url: string, { body, ...options }: Outgoing, agent?: Agent): Promise<Answer> {
  const request = url.startsWith('https:') ? (await import('node:https')).request : httpRequest;
  return new Promise((resolve, reject) => {
    request(url, { ...options, agent }, (answer) =>
      resolve({ status: answer.statusCode ?? 500, body: answer }),
    )
      .on('error', reject)
      .end(body);
  });
}
