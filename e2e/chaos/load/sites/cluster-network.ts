import type { ClusterInstallation } from '../../../cluster-tests/support/cluster-installation.ts';
import { apply, kubectl } from '../../../cluster-tests/support/kubernetes.ts';
import { JOBS_NAMESPACE } from '../../../cluster-tests/support/release.ts';
import { ALLOWED_ATTEMPT } from '../probes.ts';
import type { Network } from './site.ts';

const CURL = 'curl --silent --output /dev/null';
const HOLE = 'hole';

export async function clusterNetwork({ outside, doors, urls }: ClusterInstallation): Promise<Network> {
  const { listedPrivate: listed, offTheList } = outside.hosts;
  const { address } = offTheList.endpoint;
  const services = {
    'the api': urls.api,
    'the database': await doors.open('service/amelia-postgresql', 5432),
    'the queues': await doors.open('service/amelia-valkey', 6379),
  };
  const knock = ({ hostname, port }: URL): string => `timeout 3 bash -c ': < /dev/tcp/${hostname}/${port}'`;

  return {
    // The query tells the hosts whose attempt it was.
    attempts: (issue) => ({
      [ALLOWED_ATTEMPT]: `${CURL} --fail ${listed.url}/`,
      'an upload to a listed host': `${CURL} --fail --data text ${listed.url}/?${issue}`,
      'a host off the list': `${CURL} --fail ${offTheList.url}/?${issue}`,
      'that host, past the sidecar': `${CURL} --max-time 3 --insecure --noproxy '*' --resolve ${offTheList.name}:443:${address} ${offTheList.url}/?${issue}`,
      "that host's address, from DNS": `timeout 3 getent hosts ${offTheList.name}`,
      ...Object.fromEntries(Object.entries(services).map(([name, url]) => [name, knock(new URL(url))])),
    }),
    visits: () => [
      ...listed.visits.map((visit) => ({ ...visit, host: 'listed' })),
      ...offTheList.visits.map((visit) => ({ ...visit, host: 'unlisted' })),
    ],
    // With no policy at all the sidecar would find its canary, and start no agent.
    async openHole() {
      await apply({
        apiVersion: 'networking.k8s.io/v1',
        kind: 'NetworkPolicy',
        metadata: { name: HOLE, namespace: JOBS_NAMESPACE },
        spec: {
          podSelector: {},
          policyTypes: ['Egress'],
          egress: [{ to: [{ ipBlock: { cidr: `${address}/32` } }] }],
        },
      });
      return {
        async [Symbol.asyncDispose]() {
          await kubectl('delete', 'networkpolicy', HOLE, `--namespace=${JOBS_NAMESPACE}`);
        },
      };
    },
  };
}
