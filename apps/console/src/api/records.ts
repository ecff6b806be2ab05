import type { GetListParams, GetListResult, Identifier, RaRecord } from 'react-admin';

/** How react-admin reads one resource. It has only the methods that its pages need. Changes go through `actions`. */
export interface Records<Item extends RaRecord = RaRecord> {
  list?(params: GetListParams): Promise<GetListResult<Item>>;
  one?(id: string): Promise<Item>;
}

/** Sorts and pages a list that the API sends whole. */
export function pageOf<Item extends RaRecord>(
  items: Item[],
  { sort, pagination }: GetListParams,
): GetListResult<Item> {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const key = (item: Item): string => String((item[sort?.field ?? 'id'] as Identifier | null) ?? '');
  const sorted = items.toSorted((a, b) => compare(key(a), key(b)) * (sort?.order === 'DESC' ? -1 : 1));
  const { page = 1, perPage = items.length } = pagination ?? {};
  return { data: sorted.slice((page - 1) * perPage, page * perPage), total: items.length };
}

/** For `useGetList`, where a list is short enough for one page. */
export const WHOLE_LIST = {
  pagination: { page: 1, perPage: Number.MAX_SAFE_INTEGER },
  sort: { field: 'id', order: 'ASC' },
} as const;
