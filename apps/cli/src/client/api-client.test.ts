import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { ApiClient, ServerUnreachable } from './api-client.ts';

it.each([{ code: 'ECONNREFUSED' }, new Error('timed out')])(
  'advises `amelia dev` only for a local server: %j',
  (cause) => {
    const messageFor = (remote) => new ServerUnreachable('http://amelia.test', cause, remote).message;

    expect(messageFor(false)).toContain('amelia dev');
    expect(messageFor(true)).not.toContain('amelia dev');
  },
);

it('follows a redirect, with the body', async () => {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === '/moved') response.end(body);
    else response.writeHead(308, { location: '/moved' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const client = new ApiClient(`http://127.0.0.1:${server.address().port}`, null);

  expect(await client.send(z.unknown(), 'POST', '/echo', { name: 'é' })).toEqual({ name: 'é' });
});
