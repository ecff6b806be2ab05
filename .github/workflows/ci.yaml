name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    name: Every check
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The test cluster makes namespaces, which takes root. CI stays unset, as the recorded samples are not here.
      - run: sudo env "PATH=$PATH" .ci/run

  kind:
    name: The cluster suite, on kind
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      AMELIA_E2E_IMAGE: amelia:ci
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      - uses: helm/kind-action@v1.14.0
        with:
          version: v0.31.0
          install_only: true
      - name: Build the images
        run: |
          docker build --file k8s/Dockerfile --tag "$AMELIA_E2E_IMAGE" .
          docker build --file k8s/toolchain.Dockerfile k8s
      - name: Create the cluster
        run: |
          k8s/kind/create.sh amelia
          kind load docker-image --name amelia "$AMELIA_E2E_IMAGE"
          kind get kubeconfig --name amelia > "$RUNNER_TEMP/kubeconfig"
      - name: Find the address at which pods reach this machine
        run: |
          address=$(docker inspect --format '{{.NetworkSettings.Networks.kind.Gateway}}' amelia-control-plane)
          echo "AMELIA_E2E_HOST_ADDRESS=$address" >> "$GITHUB_ENV"
      - run: npm run test:cluster
        env:
          AMELIA_E2E_KUBECONFIG: ${{ runner.temp }}/kubeconfig
      - name: Collect the cluster's logs
        if: failure()
        run: kind export logs --name amelia "$RUNNER_TEMP/kind-logs"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: kind-logs
          path: ${{ runner.temp }}/kind-logs
