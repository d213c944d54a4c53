# From the repository's root: docker build -f scripts/deploy/Dockerfile -t pulseboard .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /pulseboard .

FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data pulseboard \
    && install -d -m 700 -o pulseboard -g pulseboard /data
COPY --from=build /pulseboard /usr/bin/pulseboard
USER 10001:10001
ENV PULSEBOARD_LISTEN=0.0.0.0:8080 PULSEBOARD_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["pulseboard"]
