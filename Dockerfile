# See "In containers" in docs/operations.md. Temporal's worker needs glibc, so Alpine will not do.
FROM node:24-bookworm-slim AS build
WORKDIR /opt/belfry
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/build --no-check \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -r scripts src web

FROM node:24-bookworm-slim
# For the agent's commands and your scripts. Add what else they need.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates curl git python3 \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/belfry /opt/belfry
RUN ln -s /opt/belfry/dist/cli/main.js /usr/local/bin/belfry

USER node
WORKDIR /home/node
# Holds Belfry's home, .belfry, and the embedded Temporal server if one is fetched.
VOLUME /home/node
EXPOSE 8722
HEALTHCHECK --start-period=2m CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8722/healthz"]
# A published port cannot reach the container's loopback.
CMD ["sh", "-c", "belfry config set http.host 0.0.0.0 >/dev/null && exec belfry up"]
