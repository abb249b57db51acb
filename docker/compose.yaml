# A Dask scheduler with workers. From the folder that has your data:
#   docker compose -f PATH/docker/compose.yaml up --detach --scale worker=4
#   docker compose -f PATH/docker/compose.yaml run --rm gpunet analyze data.csv --scheduler scheduler:8786
# No port is published: whoever reaches a scheduler can run any code on its workers.
name: gpunet

x-image: &image
  image: gpunet
  build: &build
    context: ..
    dockerfile: docker/Dockerfile
  init: true

x-worker: &worker
  entrypoint: [dask, worker, "scheduler:8786", --nthreads, "1", --memory-limit, "0", --no-dashboard]
  depends_on: [scheduler]
  restart: on-failure

services:
  scheduler:
    <<: *image
    entrypoint: [dask, scheduler, --no-dashboard]

  worker:
    <<: [*image, *worker]

  gpu-worker:
    <<: [*image, *worker]
    profiles: [gpu]
    image: gpunet:cuda
    build:
      <<: *build
      args:
        EXTRAS: dask cuda13
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  gpunet:
    <<: *image
    profiles: [client]
    depends_on: [scheduler]
    user: "${GPUNET_USER:-1000}"
    volumes:
      - "${PWD}:/data"
