import { KeyObject } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { listenAddressSchema, readEnvironment } from '@amelia/contracts';
import 'reflect-metadata';
import { SubjectAlternativeNameExtension, X509CertificateGenerator } from '@peculiar/x509';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { ApiClient } from '../client/api-client.ts';
import { readCertificate } from './certificate.ts';
import { browserUrl, listeningOf, localUrl } from './listening.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const newKeys = () => crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
const authority = await newKeys();

const folder = mkdtempSync(join(tmpdir(), 'amelia-tls-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
const fileOf = (content) => (
  writeFileSync(join(folder, `${++files}.pem`), content),
  join(folder, `${files}.pem`)
);

/** As a company's own authority issues it: for a name that is not this machine's. */
async function issue() {
  const keys = await newKeys();
  const names = ['*.example.test', 'amelia.example.test'].map((value) => ({ type: 'dns' as const, value }));
  const certificate = await X509CertificateGenerator.create({
    subject: 'CN=amelia',
    issuer: 'CN=Company',
    publicKey: keys.publicKey,
    signingKey: authority.privateKey,
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(Date.now() - 60_000),
    extensions: [new SubjectAlternativeNameExtension(names)],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { cert: certificate.toString('pem'), key };
}
const [own, other] = [await issue(), await issue()];

describe('where a server listens', () => {
  it.each([
    ['8430', false, 'http://127.0.0.1:8430', 'http://localhost:8430'],
    ['LocalHost:8430', false, 'http://127.0.0.1:8430', 'http://localhost:8430'],
    ['[0:0::1]:80', false, 'http://[::1]:80', 'http://[::1]:80'],
    [':8430', true, 'http://127.0.0.1:8430', `http://${hostname()}:8430`],
    ['[::]:8430', true, 'http://[::1]:8430', `http://${hostname()}:8430`],
    ['0:8430', true, 'http://127.0.0.1:8430', `http://${hostname()}:8430`],
    ['192.0.2.7:8430', true, 'http://192.0.2.7:8430', 'http://192.0.2.7:8430'],
    ['localhost.example.test:1', true, 'http://localhost.example.test:1', 'http://localhost.example.test:1'],
  ])('%s needs a token: %s', (AMELIA_LISTEN, isExposed, local, printed) => {
    const listening = listeningOf({}, readEnvironment({ AMELIA_LISTEN }));
    const urls = [localUrl, browserUrl].map((urlOf) => urlOf(listening, listening.port));
    expect([listening.isExposed, ...urls]).toEqual([isExposed, local, printed]);
  });

  it.each(['localhost', 'localhost:65536', 'http://localhost:1', '::1:80', 'a b:1', '1.2.3.999:1'])(
    'is not %s',
    (AMELIA_LISTEN) => {
      expect(() => readEnvironment({ AMELIA_LISTEN })).toThrow(/AMELIA_LISTEN.*use HOST:PORT/);
    },
  );

  it('is said by a flag before the environment', () => {
    const environment = readEnvironment({ AMELIA_LISTEN: '192.0.2.7:1' });
    const listen = listenAddressSchema.parse('2');
    expect(listeningOf({ listen }, environment)).toMatchObject({ host: '127.0.0.1', port: 2 });
    expect(listeningOf({ port: 0 }, environment)).toMatchObject({ host: '192.0.2.7', port: 0 });
    expect(listeningOf({ bindAll: true }, environment)).toMatchObject({ host: '0.0.0.0', port: 1 });
    expect(listeningOf({}, readEnvironment({}))).toEqual({ host: '127.0.0.1', isExposed: false });
  });
});

describe('a certificate', () => {
  it('gives its name to the printed address, also from one file with a BOM and CRLF', () => {
    const both = fileOf(`\uFEFF${own.key}${own.cert}`.replaceAll('\n', '\r\n'));
    const listening = listeningOf({ bindAll: true, tlsCert: both, tlsKey: both }, readEnvironment({}));

    expect(browserUrl(listening, 8420)).toBe('https://amelia.example.test:8420');
    expect(listening.tls.publicPart.trim()).toBe(own.cert);
  });

  it('is refused at the start if no client would accept it', () => {
    const [cert, key] = [fileOf(own.cert), fileOf(own.key)];
    expect(() => readCertificate(cert, undefined)).toThrow('needs both --tls-cert and --tls-key');
    expect(() => readCertificate(cert, join(folder, 'gone'))).toThrow(/gone cannot be used \(ENOENT/);
    expect(() => readCertificate(key, cert)).toThrow('Give a PEM file with a certificate');
    expect(() => readCertificate(cert, fileOf(other.key))).toThrow('Give a matching pair');
    expect(() => readCertificate(cert, key, new Date('2100-01-01'))).toThrow('Renew it');
  });

  it('is trusted by a command only where it is the pinned one', async () => {
    const server = createServer(own, ({ method }, response) =>
      method === 'GET' ? response.end('Hello') : response.writeHead(204).end(),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const client = (certificate) =>
      new ApiClient(`https://127.0.0.1:${server.address().port}`, null, { certificate });

    expect(String(await client(own.cert).bytes('GET', '/'))).toBe('Hello');
    expect(await client(own.cert).bytes('POST', '/')).toHaveLength(0);
    await expect(client(other.cert).bytes('GET', '/')).rejects.toThrow('cannot be reached');
    await expect(client(undefined).bytes('GET', '/')).rejects.toThrow('set NODE_EXTRA_CA_CERTS');
  });
});
