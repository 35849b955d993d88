# The nightly job. Build your own image on this one, with the libraries that your application needs.
# Both images are Debian, and the second is no older than the first.
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUN_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN scripts/setup build package && scripts/package /packages

FROM ${RUN_IMAGE}
RUN --mount=type=bind,from=build,source=/packages,target=/packages \
    apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /packages/restring_*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 restring \
    && install -d -o restring -g restring /suite
USER 1000
ENV LANG=C.UTF-8
# Mount the folder that holds restring.toml here.
WORKDIR /suite
CMD ["restring-nightly", "restring-out"]
