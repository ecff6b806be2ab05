import { type ModelEndpoint, parseOrRefuse } from '@amelia/contracts';
import { z } from 'zod';
import { decodeText, parseJson } from '../http/bodies.ts';
import { CheckedMessages } from './checked-messages.ts';
import { FORMATS } from './formats/index.ts';
import { type JsonObject, quote, refuse, refuseField } from './formats/provider-format.ts';
import { countKeys, outline } from './json-outline.ts';

const requestSchema = z.object({ model: z.string(), stream: z.boolean().nullish() });

/** Holds a job's requests to its grant. */
export class Admission {
  private readonly grant: ModelEndpoint;
  private readonly checked = new CheckedMessages();

  constructor(grant: ModelEndpoint) {
    this.grant = grant;
  }

  /** Returns the bytes to send to the provider, or throws if the grant does not cover the request. */
  admit(request: Buffer, query: URLSearchParams): Buffer {
    // Some gateways also take the model from the query.
    for (const model of query.getAll('model')) this.checkModel(model);

    const abridged = this.checked.abridge(request);
    const parsed = parseJson(decodeText(abridged.bytes));
    const { keys, messageCommas } = outline(abridged.bytes);
    const body = this.check(parsed);
    const format = FORMATS[this.grant.format];
    if (keys === countKeys(body) && format.askForUsage(body) === body) {
      abridged.remember(messageCommas);
      return request;
    }
    // Parsers disagree on which of two equal keys wins. Written anew, the request has only the reading checked here.
    return Buffer.from(JSON.stringify(format.askForUsage(this.check(parseJson(request.toString())))));
  }

  private check(parsed: unknown): JsonObject {
    const format = FORMATS[this.grant.format];
    // Otherwise the path names the model, and has been checked.
    if (format.fields.has('model')) this.checkModel(parseOrRefuse(requestSchema, parsed).model);
    else parseOrRefuse(z.object({}), parsed);
    const body = parsed as JsonObject;
    for (const field of Object.keys(body)) {
      if (!format.fields.has(field)) refuseField(field);
    }
    format.checkContent(body);
    return body;
  }

  private checkModel(model: string): void {
    if (model !== this.grant.model)
      refuse(`calls to ${quote(model)}`, `This job may call only ${this.grant.model}.`);
  }
}
