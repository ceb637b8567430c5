"""Files to pixels to features: decoding, folders, label sets, patches, backbones, cache."""

import os

# ONNX Runtime reports usage to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
