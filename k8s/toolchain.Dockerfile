# An image for agents to work in: Node, npm, Python, pip, git, curl and a C toolchain. It holds nothing of Amelia.
#   docker build --file k8s/toolchain.Dockerfile --tag amelia-toolchain:0.2.0 k8s
ARG BASE_IMAGE=node:24-bookworm-slim

FROM ${BASE_IMAGE}
USER 0
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    build-essential ca-certificates curl git jq procps ripgrep unzip \
    python-is-python3 python3-dev python3-pip python3-venv \
  && rm -rf /var/lib/apt/lists/*
# Debian's pip refuses to install outside a virtual environment, even into a home that goes with the pod.
ENV PIP_BREAK_SYSTEM_PACKAGES=1
USER 1000:1000
