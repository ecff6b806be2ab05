import { beforeAll, describe, expect, it } from 'vitest';
import { Installation } from '../support/installation.ts';
import { breaksOf } from './support/compatibility/breaks.ts';
import { keptSurface, readSurface } from './support/compatibility/surface.ts';
import { CHECKOUT, readSeals, Release } from './support/releases.ts';

const FIRST = new Release('0.1.0-fb61468');

it('has every release as it was kept', () => {
  const checksums = Object.fromEntries(Release.all().map((release) => [release.name, release.checksum()]));
  expect(checksums, 'What was kept of a release never changes. Restore it with git.').toEqual(readSeals());
  expect(checksums).toHaveProperty([FIRST.name]);
});

describe('this build', () => {
  let surface;
  beforeAll(async () => {
    await using amelia = await Installation.start({ layout: 'embedded' });
    surface = await readSurface(CHECKOUT, amelia.api, amelia.folder);
  });

  it.each(Release.all())(
    'keeps the routes, commands, values, events, settings and migrations of $name',
    (release) => {
      expect(breaksOf(keptSurface(release), surface)).toEqual([]);
    },
  );
});

describe('the comparison', () => {
  const then = keptSurface(FIRST);
  const breaksAfter = (change) => {
    const now = structuredClone(then);
    change(now);
    return breaksOf(then, now);
  };
  const route = ({ openapi }, method, path) => openapi.paths[`/api${path}`][method];
  const json = ({ content }) => content['application/json'].schema;
  const newToken = (now) => json(route(now, 'post', '/tokens').requestBody);
  const token = (now) => json(route(now, 'get', '/tokens').responses[200]).properties.tokens.items;
  const limit = (now) => route(now, 'get', '/workflows').parameters.find(({ name }) => name === 'limit');
  const start = (now) => now.commands['amelia start'];
  const image = (now) => now.chart.schema.properties.image;
  const [migration] = Object.keys(then.migrations);

  it.each([
    ['route GET /api/tokens is gone', (now) => delete now.openapi.paths['/api/tokens'].get],
    ['.role is gone', (now) => delete newToken(now).properties.role],
    ['.role is now required', (now) => newToken(now).required.push('role')],
    ['.role has another default', (now) => (newToken(now).properties.role.default = 'admin')],
    ['.role has lost the value admin', (now) => newToken(now).properties.role.enum.pop()],
    ['tokens[].name is gone', (now) => delete token(now).properties.name],
    ['tokens[].id may now be missing', (now) => token(now).required.shift()],
    ['tokens[].name may now be null', (now) => (token(now).properties.name.nullable = true)],
    ['tokens[].name is no longer of type string', (now) => (token(now).properties.name.type = 'number')],
    ['query.limit is gone', (now) => (limit(now).name = 'size')],
    ['query.limit is now required', (now) => (limit(now).required = true)],
    ['query.limit has a stricter maximum', (now) => (limit(now).schema.maximum = 50)],
    [
      'command amelia config profile create is gone',
      (now) => delete now.commands['amelia config profile create'],
    ],
    ['amelia start -p is gone', (now) => delete start(now).options['-p']],
    ['amelia start --title is now required', (now) => (start(now).options['--title'].required = true)],
    ['amelia start --title has another default', (now) => (start(now).options['--title'].default = 'x')],
    ['amelia start --queue takes other values', (now) => (start(now).options['--queue'].value = 'required')],
    ['amelia start argument 2 is now required', (now) => start(now).arguments.push({ required: true })],
    [
      '--driver has lost the value api',
      (now) => now.commands['amelia config profile create'].options['--driver'].choices.shift(),
    ],
    ['values.logLevel has another default', (now) => (now.chart.values.logLevel = 'warn')],
    ['values.image.digest is gone', (now) => delete image(now).properties.digest],
    ['values.image.region is now required', (now) => image(now).required.push('region')],
    ['event workflow_created is gone', (now) => now.events.types.shift()],
    ['environment.AMELIA_URL is gone', (now) => delete now.settings.environment.properties.AMELIA_URL],
    ['settings.server.port has another default', (now) => (now.settings.defaults.server.port = 80)],
    [`migration ${migration} was edited`, (now) => (now.migrations[migration] = 'another')],
  ])('finds that %s', (line, change) => {
    expect(breaksAfter(change)).toEqual([expect.stringContaining(line)]);
  });

  it('lets everything be added that nobody has to use', () => {
    const add = (now) => {
      now.openapi.paths['/api/new'] = { get: { responses: {} } };
      newToken(now).properties.note = { type: 'string' };
      newToken(now).properties.role.enum.push('guest');
      token(now).properties.note = { type: 'string' };
      token(now).required.push('note');
      limit(now).schema.maximum = 500;
      start(now).options['--fast'] = { required: false };
      start(now).help = 'Other words';
      image(now).required.push('region');
      now.chart.values.image.region = 'here';
      now.events.types.push('new');
      now.migrations['9-new.ts'] = 'new';
    };
    expect(breaksAfter(add)).toEqual([]);
  });
});
