import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { finished, type Readable } from 'node:stream';
import { AmeliaError } from '@amelia/contracts';

/** Past the limit the rest is discarded, and the connection lives on to carry the refusal. */
export function readBody(
  message: Readable & Pick<IncomingMessage, 'headers'>,
  limitBytes: number,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(message.headers['content-length']) > limitBytes) return reject(tooLarge(limitBytes));
    const chunks: Buffer[] = [];
    let bytes = 0;
    const collect = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (bytes <= limitBytes) return void chunks.push(chunk);
      message.off('data', collect);
      chunks.length = 0;
      reject(tooLarge(limitBytes));
    };
    message.on('data', collect).once('end', () => resolve(Buffer.concat(chunks.splice(0))));
    finished(message, { writable: false }, (error) => error && reject(error));
  });
}

export function decodeText(body: Buffer): string {
  if (!isUtf8(body)) throw new AmeliaError('VALIDATION_ERROR', 'The body is not UTF-8. Send JSON in UTF-8.');
  return body.toString();
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new AmeliaError('VALIDATION_ERROR', 'The body is not valid JSON. Send one JSON object.');
  }
}

function tooLarge(limitBytes: number): AmeliaError {
  return new AmeliaError(
    'PAYLOAD_TOO_LARGE',
    `The body is over the limit of ${limitBytes / 2 ** 20} MiB. Send less.`,
  );
}
