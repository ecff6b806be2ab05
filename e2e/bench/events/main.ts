import { onPostgres, short } from '../support/benchmark.ts';
import { fanOut } from './fan-out.ts';

const load = short
  ? { sockets: 100, floodMegabytes: 20, rounds: 1, burstEvents: 40 }
  : { sockets: 1_000, floodMegabytes: 300, rounds: 6, burstEvents: 400 };

await onPostgres(`${load.sockets} sockets on two replicas`, () => fanOut(load));
