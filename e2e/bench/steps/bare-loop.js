// The least that an agent can do: it checks nothing and stores nothing. Its first request comes on
// standard input. It is JavaScript because stripping types takes memory, which slows every spawn.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json, text } from 'node:stream/consumers';

/**
 * @typedef {{ id?: string, function: { name?: string, arguments?: string } }} CallPiece
 * @typedef {{ choices: { delta: { tool_calls?: CallPiece[] } }[] }} Chunk
 */

/** @type {(text: string) => unknown} */
const parse = JSON.parse;
const [url = '', key] = process.argv.slice(2);
const request = /** @type {{ messages: object[] }} */ (await json(process.stdin));

for (;;) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify(request),
  });
  const stream = await response.text();
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${stream}`);

  const pieces = [...stream.matchAll(/^data: (\{.*)$/gm)].flatMap(
    ([, data = '']) => /** @type {Chunk} */ (parse(data)).choices[0]?.delta.tool_calls ?? [],
  );
  const id = pieces[0]?.id;
  if (!id) break;
  const input = pieces.map((piece) => piece.function.arguments ?? '').join('');
  const { command } = /** @type {{ command: string }} */ (parse(input));

  // With a socket for its input, which is what Node's pipes are, bash would first run ~/.bashrc.
  const shell = spawn('bash', ['-c', command], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [output] = await Promise.all([text(shell.stdout), once(shell, 'exit')]);
  request.messages.push(
    {
      role: 'assistant',
      tool_calls: [{ id, type: 'function', function: { name: 'bash', arguments: input } }],
    },
    { role: 'tool', tool_call_id: id, content: output },
  );
}
