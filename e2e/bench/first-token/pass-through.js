// The least that a proxy can do: it checks, meters and stores nothing. It prints its address.
import { createServer, request } from 'node:http';

const [upstream = ''] = process.argv.slice(2);

const server = createServer({ noDelay: true }, (incoming, outgoing) => {
  const { url = '', method, headers } = incoming;
  incoming.pipe(
    request(new URL(url, upstream), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    ),
  );
});
server.listen(0, '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`),
);
