import { lookup } from 'node:dns/promises';
import { messageOf } from '@amelia/contracts';
import { Obstructed } from './obstacles.ts';

/** A job pod has no DNS, so it is given the gateway's address. */
export async function gatewayAddressOf(host: string): Promise<string> {
  try {
    return (await lookup(host)).address;
  } catch (error) {
    throw new Obstructed({ reason: 'GatewayUnresolved', message: messageOf(error) });
  }
}
