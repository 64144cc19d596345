"""Fits Kokoro's statistics predictor and int8 ranges: see docs/models.md."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
