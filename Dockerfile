FROM python:3.11-slim AS build
WORKDIR /src
RUN python -m venv /opt/planewatch
COPY requirements.txt .
RUN /opt/planewatch/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/planewatch/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home planewatch \
    && install -d -o planewatch -g planewatch -m 700 /var/lib/planewatch /var/lib/planewatch/files
COPY --from=build /opt/planewatch /opt/planewatch
ENV PATH=/opt/planewatch/bin:$PATH \
    PLANEWATCH_DATA_DIR=/var/lib/planewatch \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/planewatch
EXPOSE 8000
CMD ["planewatch", "web", "--host", "0.0.0.0"]
