# From the repository's root:
#   docker build -f docker/Dockerfile -t gpunet .
#   docker build -f docker/Dockerfile -t gpunet:cuda --build-arg EXTRAS="dask cuda13" .
# The CUDA libraries come as wheels, so the two images have one base and the host needs only a driver.
FROM python:3.12-slim AS build
ARG EXTRAS="dask"
WORKDIR /source
COPY . .
RUN sh docker/install.sh /opt/gpunet "$EXTRAS"

FROM python:3.12-slim
COPY --from=build /opt/gpunet /opt/gpunet
RUN useradd --create-home --uid 1000 researcher && install --directory --owner researcher /data
# The caches are writable under any --user.
ENV PATH="/opt/gpunet/bin:$PATH" \
    NUMBA_CACHE_DIR=/tmp/cache/numba \
    CUPY_CACHE_DIR=/tmp/cache/cupy \
    MPLCONFIGDIR=/tmp/cache/matplotlib \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 1000
WORKDIR /data
ENTRYPOINT ["gpunet"]
CMD ["--help"]
