import os

# Some tests import ONNX Runtime for themselves, perhaps before `vision` has turned its telemetry off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
