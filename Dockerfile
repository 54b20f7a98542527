FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /package && npm pack --pack-destination /package

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git \
  && rm -rf /var/lib/apt/lists/*
# The optional packages are Node and the embedded Postgres, and this image needs neither.
RUN --mount=from=build,source=/package,target=/package \
  npm install --prefix /opt/vigil --omit=optional --ignore-scripts /package/*.tgz \
  && npm cache clean --force \
  && install --directory --owner=node --group=node --mode=700 /data
ENV PATH=/opt/vigil/node_modules/.bin:$PATH VIGIL_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 7420
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7420/api/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["vigil"]
CMD ["start", "--host", "0.0.0.0"]
