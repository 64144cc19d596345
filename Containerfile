# See docs/containers.md. Docker finds this file with `-f Containerfile`.
ARG BASE=docker.io/library/debian:13-slim

FROM $BASE AS build
COPY . /source
RUN /source/container/build-release

FROM $BASE
COPY --from=build /opt/edgetts /opt/edgetts
RUN /opt/edgetts/release/container/setup

# Not in the config, which users replace: the cache belongs in the volume whatever theirs says.
ENV EDGETTS_CACHE_DIR=/var/lib/edgetts/cache
VOLUME /var/lib/edgetts
USER 10200
EXPOSE 10200
# The first start may prepare graphs, which takes minutes on a Pi.
HEALTHCHECK --start-period=10m --timeout=20s CMD ["edgetts", "health"]
# The program itself, since the installed command lets only one account serve, and --user may name another.
ENTRYPOINT ["/opt/edgetts/current/bin/edgetts"]
CMD ["serve"]
