"""Turns off ONNX Runtime's reports to Microsoft, whether or not it has been imported already."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as it loads, when it would leave a device id in the cache

import onnxruntime

onnxruntime.disable_telemetry_events()
