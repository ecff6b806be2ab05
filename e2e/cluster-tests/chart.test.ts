// Needs helm on PATH, and no cluster.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import {
  DEFAULT_ALLOWED_HOSTS,
  EVENTS_SOCKET_PATH,
  GATEWAY_PORTS,
  JOB_POD_LABELS,
  LINK_NAMES,
  readEnvironment,
  SIDECAR_PORTS,
  VERSION,
} from '@amelia/contracts';
import { execa } from 'execa';
import { load, loadAll } from 'js-yaml';
import { beforeAll, describe, expect, it } from 'vitest';

const CHECKOUT = join(import.meta.dirname, '../..');
const CHART = join(CHECKOUT, 'charts/amelia');
const ROLES = ['architect', 'developer', 'reviewer'];
const WORKERS = ROLES.map((role) => `amelia-worker-${role}`);
const PRODUCTION = load(readFileSync(join(CHECKOUT, 'k8s/values/production.yaml'), 'utf8')) as object;

const helm = (args, values = {}) =>
  execa('helm', [...args, '--namespace=team', '--values=-'], {
    input: JSON.stringify(values),
    env: { KUBECONFIG: devNull },
  });

class Release {
  constructor(readonly objects: any[]) {}

  static async of(values = {}, name = 'amelia') {
    const { stdout } = await helm(['template', name, CHART], values);
    return new Release(loadAll(stdout).filter(Boolean));
  }

  all(...kinds) {
    return this.objects.filter(({ kind }) => kinds.includes(kind));
  }

  get(kind, name) {
    return this.all(kind).find(({ metadata }) => metadata.name === name);
  }

  /** By the name of what makes them. */
  get pods(): Record<string, any> {
    const makers = this.all('Deployment', 'StatefulSet', 'Pod');
    return Object.fromEntries(makers.map((maker) => [maker.metadata.name, maker.spec.template ?? maker]));
  }

  podsWith(test) {
    return Object.keys(this.pods)
      .filter((name) => test(this.pods[name], name))
      .sort();
  }

  selectedBy(labels) {
    const wanted = Object.entries(labels);
    return this.podsWith(({ metadata }) => wanted.every(([key, value]) => metadata.labels[key] === value));
  }

  secret(name): Record<string, string> {
    const { data = {} } = this.get('Secret', name) ?? {};
    return Object.fromEntries(Object.keys(data).map((key) => [key, atob(data[key])]));
  }

  /** As the kubelet would put it together. */
  environment(pod): Record<string, string> {
    const { env = [], envFrom = [] } = this.pods[pod].spec.containers[0];
    const variables = Object.assign({}, ...envFrom.map(({ secretRef }) => this.secret(secretRef.name)));
    for (const { name, value, valueFrom } of env) {
      variables[name] = valueFrom
        ? this.secret(valueFrom.secretKeyRef.name)[valueFrom.secretKeyRef.key]
        : value.replace(/\$\((\w+)\)/g, (_, other) => variables[other]);
    }
    return variables;
  }

  holdersOf(variable) {
    return this.podsWith((_, name) => variable in this.environment(name));
  }
}

let trial: Release;
beforeAll(async () => {
  trial = await Release.of();
});

describe('the chart', () => {
  it.each(['charts/amelia/values.yaml', 'k8s/values/trial.yaml', 'k8s/values/production.yaml'])(
    'passes a strict lint with %s',
    async (file) => {
      const { stdout } = await helm(['lint', '--strict', CHART, '--values', join(CHECKOUT, file)]);

      expect(stdout).toContain('0 chart(s) failed');
    },
  );

  it("installs this version's image", () => {
    expect(trial.pods['amelia-api'].spec.containers[0].image).toBe(`amelia:${VERSION}`);
  });

  it('runs every container without root, on a read-only root, within limits', async () => {
    const release = await Release.of({ extraCAs: { existingConfigMap: 'company' } });

    expect(Object.keys(release.pods)).toHaveLength(9);
    for (const { spec } of Object.values(release.pods)) {
      expect(spec.securityContext).toMatchObject({
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
      });
      for (const { securityContext, resources } of [...(spec.initContainers ?? []), ...spec.containers]) {
        expect(securityContext).toEqual({
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        });
        expect([resources.requests.cpu, resources.limits.memory]).not.toContain(undefined);
      }
    }
  });

  it('gives each service its own replicas, probes and disruption budget', async () => {
    const release = await Release.of({ api: { replicas: 3 }, workers: { developer: { replicas: 7 } } });
    const replicas = {
      api: 3,
      events: 1,
      gateway: 1,
      'worker-architect': 1,
      'worker-developer': 7,
      'worker-reviewer': 1,
    };

    for (const [part, count] of Object.entries(replicas)) {
      const name = `amelia-${part}`;
      const { spec } = release.get('Deployment', name);
      expect(spec.replicas).toBe(count);
      expect(release.selectedBy(spec.selector.matchLabels)).toEqual([name]);
      expect(release.selectedBy(release.get('PodDisruptionBudget', name).spec.selector.matchLabels)).toEqual([
        name,
      ]);
      expect(Object.keys(spec.template.spec.containers[0])).toEqual(
        expect.arrayContaining(['startupProbe', 'livenessProbe', 'readinessProbe']),
      );
    }
  });

  it('keeps names valid under the longest name that a release can have', async () => {
    const release = await Release.of({}, 'x'.repeat(53));

    const ids = release.objects.map(({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`);
    expect(new Set(ids).size).toBe(ids.length);
    expect(release.objects.filter(({ metadata }) => metadata.name.length > 63)).toEqual([]);
  });

  it('serves the console unless it is turned off, also with values from before it had one', async () => {
    const releases = [
      trial,
      await Release.of({ console: null }),
      await Release.of({ console: { enabled: false } }),
    ];

    const without = (release) =>
      release.podsWith(({ spec }) => spec.containers[0].command?.includes('--no-dashboard'));
    expect(releases.map(without)).toEqual([[], [], ['amelia-api']]);
  });

  it('stops all that writes to the database when paused, with KEDA too', async () => {
    const release = await Release.of({ paused: true, keda: { enabled: true } });

    const stopped = release.podsWith((_, name) => release.get('Deployment', name)?.spec.replicas === 0);
    expect(stopped).toEqual(release.holdersOf('AMELIA_DATABASE_URL'));
    expect(release.all('ScaledObject')).toEqual([]);
  });
});

describe('settings', () => {
  it('are what a worker accepts', () => {
    const environment = readEnvironment(trial.environment('amelia-worker-developer'));

    expect(environment).toMatchObject({
      AMELIA_SANDBOX: 'kubernetes',
      AMELIA_ALLOW_HOSTS: DEFAULT_ALLOWED_HOSTS,
      AMELIA_GATEWAY_KEY: trial.environment('amelia-gateway').AMELIA_GATEWAY_KEY,
      AMELIA_REDIS_URL: `redis://:${trial.secret('amelia-valkey').password}@amelia-valkey:6379`,
      AMELIA_KUBERNETES: {
        namespace: 'amelia-jobs',
        instance: 'amelia',
        defaults: { image: 'node:24-bookworm' },
      },
    });
    const { service_account, sidecar_secret } = environment.AMELIA_KUBERNETES!;
    expect(trial.get('ServiceAccount', service_account).metadata.namespace).toBe('amelia-jobs');
    expect(trial.get('Secret', sidecar_secret).metadata.namespace).toBe('amelia-jobs');
  });

  it('reach a worker as they were given, large numbers and empty lists too', async () => {
    const tolerations = [{ key: 'pool', operator: 'Exists' }];
    const jobs = { runAsUser: 1000660000, allowHosts: [], tolerations, resources: { limits: { cpu: 0.5 } } };
    const release = await Release.of({ jobs, image: { tag: '1e3' } });

    expect(readEnvironment(release.environment('amelia-worker-reviewer'))).toMatchObject({
      AMELIA_ALLOW_HOSTS: [],
      AMELIA_KUBERNETES: {
        amelia_image: 'amelia:1e3',
        run_as_user: 1000660000,
        defaults: { tolerations, resources: { limits: { cpu: '0.5' } } },
      },
    });
  });

  it("let an extra variable replace the chart's own", async () => {
    const variable = { name: 'AMELIA_LOG_LEVEL', value: 'debug' };
    const release = await Release.of({ api: { extraEnv: [variable] } });

    const { env } = release.pods['amelia-api'].spec.containers[0];
    expect(env.filter(({ name }) => name === variable.name)).toEqual([variable]);
    expect(release.environment('amelia-events').AMELIA_LOG_LEVEL).toBe('info');
  });

  it("put the instructions, as they are, into the api's data directory", async () => {
    const instructions = '  Keep {{ braces }}: "quotes",\n---\nand naïve lines.\n';
    const release = await Release.of({ instructions });

    expect(release.get('ConfigMap', 'amelia-instructions').data).toEqual({ 'AGENTS.md': instructions });
    expect(release.pods['amelia-api'].spec.containers[0].volumeMounts).toContainEqual(
      expect.objectContaining({
        mountPath: `${release.environment('amelia-api').AMELIA_DATA_DIR}/AGENTS.md`,
      }),
    );
  });

  it("put each skill's files into the api's data directory", async () => {
    const skills = { short: 'One {{ text }}\n', long: { 'SKILL.md': 'Run it.', 'bin/run': '#!/bin/sh\n' } };
    const release = await Release.of({ skills });

    const { data } = release.get('ConfigMap', 'amelia-skills');
    const { volumes, containers } = release.pods['amelia-api'].spec;
    const { items } = volumes.find(({ name }) => name === 'skills').configMap;
    expect(Object.fromEntries(items.map(({ key, path }) => [path, data[key]]))).toEqual({
      'short/SKILL.md': skills.short,
      'long/SKILL.md': 'Run it.',
      'long/bin/run': '#!/bin/sh\n',
    });
    expect(containers[0].volumeMounts.find(({ name }) => name === 'skills').mountPath).toBe(
      `${release.environment('amelia-api').AMELIA_DATA_DIR}/skills`,
    );
  });

  it('restart only the pods that read a changed key', async () => {
    const before = await Release.of({ ...PRODUCTION, models: { keys: { OPENAI_API_KEY: 'old' } } });
    const after = await Release.of({ ...PRODUCTION, models: { keys: { OPENAI_API_KEY: 'new' } } });

    expect(after.podsWith((pod, name) => JSON.stringify(pod) !== JSON.stringify(before.pods[name]))).toEqual(
      WORKERS,
    );
  });
});

describe('credentials', () => {
  it('go only to those who use them', async () => {
    const release = await Release.of({
      models: { keys: { MY_MODEL_KEY: 'model' } },
      git: { githubToken: 'github', credentials: ['https://bot:one@git.example.com'] },
      registries: { credentials: ['https://:two@npm.example.com/team'] },
      extraCAs: { pem: trial.secret('amelia-link-worker')['ca.crt'] },
    });

    for (const variable of ['MY_MODEL_KEY', 'AMELIA_REGISTRY_CREDENTIALS', 'AMELIA_KUBERNETES']) {
      expect(release.holdersOf(variable)).toEqual(WORKERS);
    }
    for (const variable of [
      'GITHUB_TOKEN',
      'AMELIA_GIT_CREDENTIALS',
      'NODE_EXTRA_CA_CERTS',
      'GIT_SSL_CAINFO',
    ]) {
      expect(release.holdersOf(variable)).toEqual(['amelia-api', ...WORKERS]);
    }
    expect(release.holdersOf('AMELIA_GATEWAY_KEY')).toEqual(['amelia-gateway', ...WORKERS]);
    expect(readEnvironment(release.environment(WORKERS[0])).AMELIA_REGISTRY_CREDENTIALS).toEqual([
      { url: 'https://npm.example.com/team', authorization: 'Bearer two' },
    ]);
  });

  it('differ between installations, and stand nowhere but in Secrets', async () => {
    const other = await Release.of();
    const rest = JSON.stringify(trial.objects.filter(({ kind }) => kind !== 'Secret'));

    expect(trial.all('Secret')).toHaveLength(6);
    for (const { metadata } of trial.all('Secret')) {
      expect(trial.secret(metadata.name)).not.toEqual(other.secret(metadata.name));
      for (const value of Object.values(trial.secret(metadata.name))) expect(rest).not.toContain(value);
    }
  });

  it('can all be existing Secrets, and then every rendering is the same', async () => {
    const [one, other] = [await Release.of(PRODUCTION), await Release.of(PRODUCTION)];

    expect(one.all('Secret', 'StatefulSet', 'Namespace')).toEqual([]);
    expect(one.objects).toEqual(other.objects);
  });

  it('include a certificate for each end of the link, from one authority whose key is gone', () => {
    const authority = trial.secret('amelia-link-worker')['ca.crt'];

    for (const [end, name] of Object.entries(LINK_NAMES)) {
      const { 'tls.crt': pem, 'tls.key': key, ...rest } = trial.secret(`amelia-link-${end}`);
      const certificate = new X509Certificate(pem);
      expect(rest).toEqual({ 'ca.crt': authority });
      expect(certificate).toMatchObject({ subject: `CN=${name}`, subjectAltName: `DNS:${name}`, ca: false });
      expect(certificate.verify(new X509Certificate(authority).publicKey)).toBe(true);
      expect(certificate.checkPrivateKey(createPrivateKey(key))).toBe(true);
    }
  });

  it('that open the data outlive an uninstall, as does the default-deny policy', () => {
    const kept = trial.objects.filter(
      ({ metadata }) => metadata.annotations?.['helm.sh/resource-policy'] === 'keep',
    );

    expect(kept.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort()).toEqual([
      'NetworkPolicy amelia-default-deny',
      'Secret amelia-postgresql',
      'Secret amelia-token',
      'Secret amelia-valkey',
    ]);
  });
});

describe('GitHub, Jira, sign-in and the outgoing webhook', () => {
  const READERS = {
    AMELIA_GITHUB_APP_PRIVATE_KEY: ['amelia-api', ...WORKERS],
    AMELIA_GITHUB_WEBHOOK_SECRET: ['amelia-api'],
    JIRA_API_TOKEN: ['amelia-api', ...WORKERS],
    JIRA_WEBHOOK_SECRET: ['amelia-api'],
    AMELIA_OIDC_CLIENT_SECRET: ['amelia-api'],
    AMELIA_OUTGOING_WEBHOOK_URL: WORKERS,
  };
  const privateKey = '-----BEGIN RSA PRIVATE KEY-----\nhunter1\n-----END RSA PRIVATE KEY-----';
  const given = {
    publicUrl: 'https://amelia.example.com/',
    trustedProxies: 2,
    github: { url: 'https://git.example.com', appId: 12345678, privateKey, webhookSecret: 'hunter2: "{{' },
    jira: { url: 'https://example.com/jira', apiToken: 'hunter3', webhookSecret: 'hunter4' },
    oidc: {
      issuer: 'https://login.example.com',
      clientId: '007',
      clientSecret: 'hunter5',
      githubClaim: 'login',
      sessionHours: 0.5,
      groups: { admin: ['Platform Team', 'on-call'], viewer: ['*'] },
    },
    outgoingWebhook: { url: 'https://hooks.example.com/hunter6' },
  };

  it('reach the services as they were given', async () => {
    const release = await Release.of(given);
    const signIn = {
      AMELIA_PUBLIC_URL: 'https://amelia.example.com',
      AMELIA_TRUSTED_PROXIES: 2,
      AMELIA_SESSION_HOURS: 0.5,
      AMELIA_OIDC_ISSUER: given.oidc.issuer,
      AMELIA_OIDC_CLIENT_ID: '007',
      AMELIA_OIDC_GITHUB_CLAIM: 'login',
      AMELIA_OIDC_ADMIN_GROUPS: given.oidc.groups.admin,
      AMELIA_OIDC_MEMBER_GROUPS: [],
      AMELIA_OIDC_VIEWER_GROUPS: ['*'],
    };
    const trackers = {
      AMELIA_GITHUB_URL: given.github.url,
      AMELIA_GITHUB_APP_ID: '12345678',
      AMELIA_GITHUB_APP_PRIVATE_KEY: privateKey,
      JIRA_BASE_URL: given.jira.url,
      JIRA_API_TOKEN: 'hunter3',
    };

    expect(readEnvironment(release.environment('amelia-events'))).toMatchObject(signIn);
    expect(readEnvironment(release.environment('amelia-api'))).toMatchObject({
      ...signIn,
      ...trackers,
      AMELIA_GITHUB_WEBHOOK_SECRET: given.github.webhookSecret,
      JIRA_WEBHOOK_SECRET: 'hunter4',
      AMELIA_OIDC_CLIENT_SECRET: 'hunter5',
    });
    expect(readEnvironment(release.environment(WORKERS[0]))).toMatchObject({
      ...trackers,
      AMELIA_OUTGOING_WEBHOOK_URL: given.outgoingWebhook.url,
    });
    expect(JSON.stringify(release.objects.filter(({ kind }) => kind !== 'Secret'))).not.toContain('hunter');
  });

  it.each([
    ['values', given],
    ['existing Secrets', PRODUCTION],
  ])('give each credential only to those who use it, from %s', async (_, values) => {
    const release = await Release.of(values);

    const holders = Object.keys(READERS).map((variable) => [variable, release.holdersOf(variable)]);
    expect(Object.fromEntries(holders)).toEqual(READERS);
  });

  it("take an existing Secret key by key, and start without a webhook's", async () => {
    const { env, envFrom = [] } = (await Release.of(PRODUCTION)).pods['amelia-api'].spec.containers[0];

    expect(envFrom).toEqual([]);
    expect(env.map(({ valueFrom }) => valueFrom?.secretKeyRef).filter((ref) => ref?.name === 'jira')).toEqual(
      [
        { name: 'jira', key: 'JIRA_API_TOKEN', optional: false },
        { name: 'jira', key: 'JIRA_WEBHOOK_SECRET', optional: true },
      ],
    );
  });

  it("restart only the api for a webhook's new secret", async () => {
    const before = await Release.of({ ...PRODUCTION, github: { webhookSecret: 'old' } });
    const after = await Release.of({ ...PRODUCTION, github: { webhookSecret: 'new' } });

    expect(after.podsWith((pod, name) => JSON.stringify(pod) !== JSON.stringify(before.pods[name]))).toEqual([
      'amelia-api',
    ]);
  });

  it('are off by default, and when an upgrade reuses values that lack them', async () => {
    const older = await Release.of(Object.fromEntries(Object.keys(given).map((key) => [key, null])));

    for (const release of [trial, older]) {
      const variables = Object.keys(release.pods).flatMap((pod) => Object.keys(release.environment(pod)));
      expect(variables.filter((name) => /GITHUB|JIRA|OIDC|OUTGOING|PUBLIC/.test(name))).toEqual([]);
    }
  });
});

describe("the jobs' namespace", () => {
  const jobLabels = { ...JOB_POD_LABELS, 'app.kubernetes.io/instance': 'amelia' };
  const namespace = (name) => ({ matchLabels: { 'kubernetes.io/metadata.name': name } });
  const podsOf = (peers) =>
    peers.flatMap(({ namespaceSelector, podSelector }) => {
      expect(namespaceSelector).toEqual(namespace('team'));
      return trial.selectedBy(podSelector.matchLabels);
    });

  it('admits only restricted pods, within a quota if there is one', async () => {
    const release = await Release.of({ jobs: { resourceQuota: { pods: 20 } } });

    expect(release.get('Namespace', 'amelia-jobs').metadata.labels).toMatchObject({
      'pod-security.kubernetes.io/enforce': 'restricted',
    });
    expect(release.all('ResourceQuota')).toMatchObject([
      { metadata: { namespace: 'amelia-jobs' }, spec: { hard: { pods: '20' } } },
    ]);
  });

  it('lets workers manage pods, and nobody do anything else', () => {
    expect(trial.all('Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding')).toMatchObject([
      {
        kind: 'Role',
        metadata: { namespace: 'amelia-jobs' },
        rules: [
          { resources: ['pods'], verbs: ['create', 'get', 'list', 'watch', 'patch', 'delete'] },
          { resources: ['events'], verbs: ['list'] },
        ],
      },
      { kind: 'RoleBinding', subjects: [{ name: 'amelia-worker', namespace: 'team' }] },
    ]);
    expect(trial.podsWith(({ spec }) => spec.serviceAccountName === 'amelia-worker')).toEqual(WORKERS);
    expect(trial.podsWith(({ spec }) => spec.automountServiceAccountToken !== false)).toEqual(WORKERS);
  });

  it('has a warm pool, and the rights for it, only while one is ordered', async () => {
    const [two, five, other, paused] = await Promise.all(
      [
        { jobs: { warmPods: 2 } },
        { jobs: { warmPods: 5 } },
        { jobs: { warmPods: 2, image: 'golang:1.25' } },
        { jobs: { warmPods: 2 }, paused: true },
      ].map((values) => Release.of(values)),
    );
    const orderOf = (release) => release.get('ConfigMap', 'amelia-warm-pool').data;
    const { revision } = orderOf(two);

    expect(readEnvironment(two.environment(WORKERS[0])).AMELIA_KUBERNETES?.warm_pool).toEqual({
      config_map: 'amelia-warm-pool',
      revision,
    });
    expect(orderOf(five)).toEqual({ size: '5', revision });
    expect(orderOf(other).revision).not.toBe(revision);
    expect(two.all('Role')[0].rules.slice(2)).toEqual([
      {
        apiGroups: [''],
        resources: ['configmaps'],
        resourceNames: ['amelia-warm-pool'],
        verbs: ['get', 'patch'],
      },
    ]);
    for (const release of [trial, paused]) expect(JSON.stringify(release.objects)).not.toContain('warm-pool');
  });

  it("is closed but for the workers' link and the gateway's tunnel", () => {
    const [deny, allow, ...others] = trial
      .all('NetworkPolicy')
      .filter(({ metadata }) => metadata.namespace === 'amelia-jobs');

    expect(others).toEqual([]);
    expect(deny.spec).toEqual({ podSelector: {}, policyTypes: ['Ingress', 'Egress'] });
    expect(allow.spec).toMatchObject({
      podSelector: { matchLabels: jobLabels },
      ingress: [{ ports: [{ port: SIDECAR_PORTS.link }] }],
      egress: [{ ports: [{ port: GATEWAY_PORTS.tunnel }] }],
    });
    expect(podsOf(allow.spec.ingress[0].from)).toEqual(WORKERS);
    expect(podsOf(allow.spec.egress[0].to)).toEqual(['amelia-gateway']);
  });

  it('is kept from the canary by its own policy alone', () => {
    expect(trial.get('NetworkPolicy', 'amelia-gateway').spec.ingress).toContainEqual({
      from: [{ namespaceSelector: namespace('amelia-jobs'), podSelector: { matchLabels: jobLabels } }],
      ports: [{ port: GATEWAY_PORTS.tunnel }, { port: GATEWAY_PORTS.canary }],
    });
    const { ports } = trial.get('Service', 'amelia-gateway').spec;
    expect(Object.fromEntries(ports.map(({ name, port }) => [name, port]))).toEqual(GATEWAY_PORTS);
  });

  it.each(['amelia-postgresql', 'amelia-valkey'])(
    'is also refused by %s, like all but its clients',
    (name) => {
      const { podSelector, ingress } = trial.get('NetworkPolicy', name).spec;

      expect(trial.selectedBy(podSelector.matchLabels)).toEqual([name]);
      expect(ingress.flatMap(({ from }) => podsOf(from))).toEqual([
        'amelia-api',
        'amelia-events',
        ...WORKERS,
      ]);
    },
  );
});

describe('the options', () => {
  it('take every form of host, and tell workers what the gateway is told', async () => {
    const hosts = ['*.example.com:65535', '192.0.2.1', '[2001:db8::1]:8443', '2001:db8::1'];
    const privateHosts = [...hosts, 'fd00::/64'];
    const release = await Release.of({ jobs: { allowHosts: hosts }, gateway: { privateHosts } });

    expect(readEnvironment(release.environment(WORKERS[0]))).toMatchObject({
      AMELIA_ALLOW_HOSTS: hosts,
      AMELIA_GATEWAY_PRIVATE_HOSTS: privateHosts,
      AMELIA_RELEASE_NAMESPACE: 'team',
    });
  });

  it("take a request that equals its limit in another unit, and a quota's usual names", async () => {
    const resourceQuota = {
      pods: '3',
      'limits.memory': '9Gi',
      'count/pods': '3',
      'requests.nvidia.com/gpu': '1',
    };
    const resources = { requests: { cpu: '2000m', memory: 2 ** 32 }, limits: { 'nvidia.com/gpu': 1 } };
    const release = await Release.of({ jobs: { resources, resourceQuota } });

    expect(release.all('ResourceQuota')[0].spec.hard).toEqual(resourceQuota);
  });

  it('send the WebSocket to events and the rest to the api, over TLS', async () => {
    const [{ spec }] = (await Release.of(PRODUCTION)).all('Ingress');

    expect(spec.tls).toEqual([{ hosts: ['amelia.example.com'], secretName: 'amelia-tls' }]);
    expect(spec.rules[0].http.paths.map(({ path, backend }) => [path, backend.service.name])).toEqual([
      [EVENTS_SOCKET_PATH, 'amelia-events'],
      ['/', 'amelia-api'],
    ]);
  });

  it("leave the workers' number to KEDA, which counts running jobs too", async () => {
    const release = await Release.of({ keda: { enabled: true } });

    for (const role of ROLES) {
      const { scaleTargetRef, triggers } = release.get('ScaledObject', `amelia-worker-${role}`).spec;
      expect(release.get('Deployment', scaleTargetRef.name).spec).not.toHaveProperty('replicas');
      expect(triggers[0].metadata.query).toContain(`queue = '${role}' AND status IN ('queued', 'running')`);
      expect(release.get('TriggerAuthentication', triggers[0].authenticationRef.name)).toBeDefined();
    }
    expect(release.get('NetworkPolicy', 'amelia-postgresql').spec.ingress[0].from).toContainEqual({
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'keda' } },
    });
  });

  it('have Prometheus scrape every service, with the token', async () => {
    const release = await Release.of(PRODUCTION);
    const { endpoints } = release.all('ServiceMonitor')[0].spec;

    const scraped = release
      .all('Service')
      .filter(({ spec }) => spec.ports.some(({ name }) => endpoints.some(({ port }) => port === name)))
      .flatMap(({ spec }) => release.selectedBy(spec.selector));
    expect(scraped.sort()).toEqual(['amelia-api', 'amelia-events', 'amelia-gateway', ...WORKERS]);
    for (const { authorization } of endpoints) {
      expect(authorization.credentials).toEqual({ name: 'api-token', key: 'token' });
    }
  });
});

describe('a wrong value', () => {
  const refusalOf = (values) =>
    Release.of(values).then(
      () => 'It was accepted.',
      (error) => error.stderr,
    );

  it.each([
    ['replicaCount', { replicaCount: 2 }],
    ['/api/replicas', { api: { replicas: 'two' } }],
    ['devloper', { workers: { devloper: { replicas: 2 } } }],
    ['/workers/reviewer/concurrency', { workers: { reviewer: { concurrency: 0 } } }],
    ['/image/repository', { image: { repository: 'amelia:1.0' } }],
    ['/jobs/resources/limits/memory', { jobs: { resources: { limits: { memory: '4 GB' } } } }],
    ['jobs.resources.limits.cpu', { jobs: { resources: { limits: null } } }],
    ['jobs.resources.limits.cpu', { jobs: { resources: { requests: { cpu: 0 }, limits: { cpu: '0' } } } }],
    ['jobs.sidecarResources.limits.memory', { jobs: { sidecarResources: { limits: { memory: null } } } }],
    ['jobs.resources.requests.memory (8Gi)', { jobs: { resources: { requests: { memory: '8Gi' } } } }],
    ['jobs.sidecarResources.requests.cpu', { jobs: { sidecarResources: { requests: { cpu: 1.5 } } } }],
    ...['api', 'events', 'gateway', 'postgresql', 'valkey'].map((part) => [
      `${part}.resources.requests.memory`,
      { [part]: { resources: { requests: { memory: 3e9 } } } },
    ]),
    [
      'workers.reviewer.resources.requests.memory',
      { workers: { reviewer: { resources: { limits: { memory: '256M' } } } } },
    ],
    ['api.resources.limits.memory is 4', { api: { resources: { limits: { memory: 4 } } } }],
    ['jobs.resources.limits.mem ', { jobs: { resources: { limits: { mem: '8Gi' } } } }],
    ['jobs.resourceQuota.pod ', { jobs: { resourceQuota: { pod: 3 } } }],
    ['/jobs/allowHosts/0', { jobs: { allowHosts: ['example.com:65536'] } }],
    ['/jobs/runAsUser', { jobs: { runAsUser: 0 } }],
    ['/jobs/allowHosts/0', { jobs: { allowHosts: ['https://example.com'] } }],
    ['/jobs/allowHosts/1', { jobs: { allowHosts: ['*.example.com:8443', '*'] } }],
    ['/gateway/privateHosts/1', { gateway: { privateHosts: ['10.0.0.0/8', '10.0.0.0/33'] } }],
    ['jobs.namespace.name', { jobs: { namespace: { name: 'team', create: false } } }],
    ['ingress.host', { ingress: { enabled: true } }],
    ['externalDatabase.url', { postgresql: { enabled: false } }],
    ['valkey.enabled', { externalRedis: { url: 'redis://redis.example.com' } }],
    ['link.existingSidecarSecret', { link: { existingWorkerSecret: 'mine' } }],
    ['extraCAs.pem', { extraCAs: { pem: '/etc/ssl/company.crt' } }],
    ['/publicUrl', { publicUrl: 'https://example.com/amelia' }],
    ['github.privateKey', { github: { appId: 1 } }],
    ['jira.url', { jira: { existingSecret: 'jira' } }],
    ['jira.apiToken', { jira: { url: 'https://jira.example.com' } }],
    ['jira.email', { jira: { url: 'https://example.atlassian.net/', apiToken: 'token' } }],
    ['oidc.clientId', { oidc: { issuer: 'https://login.example.com' } }],
    ['publicUrl', { oidc: { issuer: 'https://login.example.com', clientId: 'amelia' } }],
    ['oidc.groups', { ...PRODUCTION, oidc: { issuer: 'https://login.example.com', clientId: 'amelia' } }],
    ['admins', { oidc: { groups: { admins: ['platform'] } } }],
    ['workers.developer.maxReplicas', { keda: { enabled: true }, workers: { developer: { replicas: 9 } } }],
  ])('is refused by name: %s', async (key, values) => {
    expect(await refusalOf(values)).toContain(key);
  });

  it.each([
    ['github.privateKey', { github: { appId: 1, privateKey: 'hunter2' } }],
    ['outgoingWebhook.url', { outgoingWebhook: { url: 'hooks.slack.com/hunter2' } }],
    ['git.credentials[0]', { git: { credentials: ['bot:hunter2@git.example.com'] } }],
    [
      'externalDatabase.url',
      { postgresql: { enabled: false }, externalDatabase: { url: 'mysql://me:hunter2@db' } },
    ],
  ])('is refused without showing its password: %s', async (key, values) => {
    const refusal = await refusalOf(values);

    expect(refusal).toContain(key);
    expect(refusal).not.toContain('hunter2');
  });
});

it('gives Google credentials, and a Google identity, to the workers alone', async () => {
  const annotations = { 'iam.gke.io/gcp-service-account': 'amelia@acme.iam.gserviceaccount.com' };
  const release = await Release.of({
    models: { vertex: { project: 'acme', existingSecret: 'google' } },
    workers: { serviceAccountAnnotations: annotations },
  });

  expect(release.podsWith((pod) => /google/i.test(JSON.stringify(pod)))).toEqual(WORKERS);
  expect(release.environment(WORKERS[0])).toMatchObject({
    GOOGLE_CLOUD_PROJECT: 'acme',
    GOOGLE_CLOUD_LOCATION: 'global',
    GOOGLE_APPLICATION_CREDENTIALS: '/etc/amelia/google/credentials.json',
  });
  expect(release.get('ServiceAccount', 'amelia-worker').metadata.annotations).toEqual(annotations);
});
