"""Imported by `vision` before ONNX Runtime, whose official builds otherwise report to Microsoft.

They also leave a device id in the user's cache. The variable has to be set before the library loads.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
