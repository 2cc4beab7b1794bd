ARG BASE=python:3.11-slim
FROM $BASE
WORKDIR /shop
COPY requirements.txt .
RUN python3 -m pip install --quiet --no-cache-dir --break-system-packages --requirement requirements.txt
COPY --chown=nobody settings.py urls.py ./
USER nobody
EXPOSE 8000
CMD ["python3", "-m", "gunicorn", "--no-control-socket", "django.core.wsgi:get_wsgi_application()"]
