# Built in the folder that addon/build makes, which adds source/.
ARG BASE=docker.io/library/debian:13-slim

FROM $BASE AS build
COPY source /source
# A copy over Samba or from Windows loses the executable bit.
RUN bash /source/container/build-release

FROM $BASE
COPY --from=build /opt/edgetts /opt/edgetts
# The Supervisor keeps /data. The package is ALSA's way to PulseAudio.
RUN bash /opt/edgetts/release/container/setup libasound2-plugins && \
    rmdir /var/lib/edgetts && ln -s /data/edgetts /var/lib/edgetts
COPY alsa.conf /etc/alsa/conf.d/51-supervisor.conf
COPY start /opt/edgetts/start
RUN chmod 644 /etc/alsa/conf.d/51-supervisor.conf

# The Supervisor's watchdog restarts what is unhealthy, which would not mend a missing broker or sound card.
HEALTHCHECK --start-period=60m --timeout=20s \
    CMD edgetts health --json | grep -cE '^  "(alive|ready)": true' | grep -qx 2
# It starts as root, who alone may read the options, and then becomes the service's user.
CMD ["/opt/edgetts/current/bin/python", "-B", "/opt/edgetts/start"]
