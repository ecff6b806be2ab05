import { availableParallelism, cpus, loadavg, release, totalmem, type } from 'node:os';

export function machine(): string {
  return [
    `${type()} ${release()} ${process.arch}`,
    `${availableParallelism()} × ${cpus()[0]?.model}`,
    `${(totalmem() / 1e9).toFixed(1)} GB`,
    `Node ${process.version}`,
    `load ${loadavg()[0]?.toFixed(2)}`,
  ].join(', ');
}
