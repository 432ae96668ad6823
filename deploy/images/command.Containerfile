# The tarn command. The build's context is the unpacked archive: see docs/reference/deploying.md.
ARG BASE=docker.io/library/eclipse-temurin:17-jre
FROM ${BASE}

COPY lib/command /opt/tarn/lib/command
COPY tarn /opt/tarn/

ENV TARN_HOME=/tmp/tarn
USER 10001:10001
ENTRYPOINT ["/opt/tarn/tarn"]
