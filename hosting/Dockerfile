FROM python:3.12-slim

# Compiled kernels are keyed by the CPU that they were made for. A generic one lets any host use those built here.
ENV NUMBA_CPU_NAME=generic SPILLOVER_CACHE_DIR=/var/cache/spillover PYTHONUNBUFFERED=1

COPY pyproject.toml README.md /source/
COPY src /source/src
RUN pip install --no-cache-dir /source && rm -r /source

COPY hosting/warm_cache.py /warm_cache.py
RUN python /warm_cache.py && chmod -R a+rX "$SPILLOVER_CACHE_DIR"

EXPOSE 8080
CMD ["spillover", "join"]
