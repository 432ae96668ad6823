# The gateway or one of the four services. The build's context is its folder in the archive's lib:
# see docs/reference/deploying.md.
ARG BASE=docker.io/library/eclipse-temurin:17-jre
FROM ${BASE}

# The libraries first, since they change least.
COPY lib /opt/tarn/lib
COPY quarkus /opt/tarn/quarkus
COPY app /opt/tarn/app
COPY quarkus-run.jar /opt/tarn/

# It writes only in /tmp.
ENV TARN_HTTP_HOST=0.0.0.0 TARN_PROVISIONER_FOLDER=/tmp/provisioner MALLOC_ARENA_MAX=2
USER 10001:10001
WORKDIR /opt/tarn
EXPOSE 8080
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-Dfile.encoding=UTF-8", \
  "--enable-native-access=ALL-UNNAMED", "-jar", "/opt/tarn/quarkus-run.jar"]
