import type { DataProvider } from 'react-admin';
import { RESOURCES } from '../app/resources.ts';
import type { Records } from './records.ts';

type Intersection<Union> = (Union extends unknown ? (one: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

/** The domain's methods, as the resources bring them. */
export type Actions = Intersection<NonNullable<(typeof RESOURCES)[number]['actions']>>;

function method<Name extends keyof Records>(resource: string, name: Name): NonNullable<Records[Name]> {
  const found = RESOURCES.find((one) => one.name === resource)?.records?.[name];
  if (!found) throw new Error(`The resource "${resource}" has no method "${name}".`);
  return found;
}

function unsupported(): never {
  throw new Error('react-admin reads only lists and single records here. Use one of the actions.');
}

// react-admin lets each caller name the type of its records, which no provider can promise. Hence the casts.
const standard: DataProvider = {
  getList: (resource, params) => method(resource, 'list')(params) as never,
  getOne: async (resource, { id }) => ({ data: (await method(resource, 'one')(String(id))) as never }),
  getMany: unsupported,
  getManyReference: unsupported,
  create: unsupported,
  update: unsupported,
  updateMany: unsupported,
  delete: unsupported,
  deleteMany: unsupported,
};

export const dataProvider = Object.assign(
  standard,
  ...RESOURCES.map(({ actions }) => actions),
) as DataProvider & Actions;
