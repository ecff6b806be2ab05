import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const SWEEP_EVERY_BYTES = 2 ** 20;
/** A buffer that waited for a slow reader has grown old, and only a full collection finds it. */
const FULL_EVERY_BYTES = 16 * SWEEP_EVERY_BYTES;

let collector: NodeJS.GCFunction | undefined;

/**
 * A download leaves spent buffers but hardly any other garbage, so V8 would let them double a process's
 * memory before it collects. The listener that this returns is given each chunk, and collects sooner.
 */
export function spentBufferSweeper(): (chunk: { length: number }) => void {
  const collect = (collector ??= exposeCollector());
  let spentBytes = 0;
  let sweptBytes = 0;
  return ({ length }) => {
    spentBytes += length;
    if (spentBytes < SWEEP_EVERY_BYTES) return;
    sweptBytes += spentBytes;
    spentBytes = 0;
    if (sweptBytes < FULL_EVERY_BYTES) return collect({ type: 'minor' });
    sweptBytes = 0;
    collect();
  };
}

function exposeCollector(): NodeJS.GCFunction {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as NodeJS.GCFunction;
}
