# An image of the command and the Python package. docs/how-to/install.md shows how to run it.
FROM rust:1.95-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv
WORKDIR /source
COPY . .
RUN python3 -m venv /tools \
    && /tools/bin/python scripts/notices.py python/misheard/NOTICES.txt \
    && /tools/bin/pip wheel --no-deps --wheel-dir /wheels .

FROM python:3.11-slim-bookworm
COPY --from=build /wheels /wheels
# Any user may write to the cache, so that `docker run --user` can give the results the owner of the mounted folder.
RUN pip install --no-cache-dir --no-index /wheels/*.whl && install -d -m 1777 /cache /data
ENV HOME=/cache
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["misheard"]
CMD ["--help"]
