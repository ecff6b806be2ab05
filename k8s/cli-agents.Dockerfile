# The toolchain image with `claude` and `codex` in it, for profiles that have those drivers. Each is under its
# maker's licence, and Claude Code's is not an open one: build this for your own use.
#   docker build --file k8s/cli-agents.Dockerfile --tag amelia-cli-agents:0.2.0 k8s
# Another base must have Node, npm and bash.
ARG BASE_IMAGE=amelia-toolchain:0.2.0

FROM ${BASE_IMAGE}
ARG CLAUDE_VERSION=2.1.358
ARG CODEX_VERSION=0.177.3
USER 0
RUN --mount=type=cache,target=/root/.npm \
  npm install --global --allow-scripts=@anthropic-ai/claude-code \
    "@anthropic-ai/claude-code@${CLAUDE_VERSION}" "@openai/codex@${CODEX_VERSION}"
USER 1000:1000
