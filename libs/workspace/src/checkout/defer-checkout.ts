import { type Checkout, type CheckoutRequest, openCheckout, placesOf } from './checkout.ts';

/** As `openCheckout`, but nothing is fetched until a method is called. Whoever uses its folder waits for `open` first. */
export function deferCheckout(request: CheckoutRequest): Checkout {
  let opening: Promise<Checkout> | undefined;
  const open = (): Promise<Checkout> => (opening ??= openCheckout(request));
  return {
    ...placesOf(request),
    open,
    setUp: async (action) => (await open()).setUp(action),
    snapshot: async (wish) => (await open()).snapshot(wish),
    diff: async (...args) => (await open()).diff(...args),
    changesSinceBase: async () => (await open()).changesSinceBase(),
    changedFiles: async (...args) => (await open()).changedFiles(...args),
    patchOf: async (...args) => (await open()).patchOf(...args),
    history: async (...args) => (await open()).history(...args),
    search: async (...args) => (await open()).search(...args),
    paths: async () => (await open()).paths(),
    readFile: async (...args) => (await open()).readFile(...args),
    readBaseFile: async (...args) => (await open()).readBaseFile(...args),
  };
}
