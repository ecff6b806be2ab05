# Amelia's one image: api, events, workers, gateway, sidecar, and the kit that job pods copy.
#   docker build --file k8s/Dockerfile --tag amelia:0.2.0 .
# Another base must be Debian 12 or Ubuntu 22.04 or later, with Node 24 and npm.
ARG BASE_IMAGE=node:24-bookworm-slim

FROM ${BASE_IMAGE} AS base
USER 0
# Debian drops a package's old version at each security update, so a pinned one would soon fail to install.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git \
  && rm -rf /var/lib/apt/lists/*

FROM base AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.npm \
  npm ci --include=dev --ignore-scripts --no-audit --no-fund \
  && npm run build \
  && node k8s/assemble-image.js /image

FROM base
LABEL org.opencontainers.image.title="Amelia" org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /image/ /
USER 1000:1000
ENTRYPOINT []
CMD ["amelia", "--help"]
