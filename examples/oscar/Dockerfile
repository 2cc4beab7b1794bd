ARG BASE=python:3.11-slim
FROM $BASE
WORKDIR /shop
COPY requirements.txt .
RUN python3 -m pip install --quiet --no-cache-dir --break-system-packages --requirement requirements.txt
COPY --chown=65534 settings.py urls.py ./
USER 65534
EXPOSE 8000
CMD ["python3", "-m", "gunicorn", "--no-control-socket", "django.core.wsgi:get_wsgi_application()"]
